"""The trophy shelf, for the whole site. See docs/trophies.md."""
