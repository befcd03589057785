"""Makes the journey's steps from a seed. See docs/developing.md."""
