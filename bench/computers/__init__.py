"""The computers, ratings, medals and confirmed results, by simulation. See docs/performance.md."""
