"""The computers, ratings, times, leagues and provisional results. See docs/performance.md."""
