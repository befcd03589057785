"""Private leaderboards for a family or an office."""
