"""Results, replays and a player's record."""
