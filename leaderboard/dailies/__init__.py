"""Days, their deals, and each player's attempts and streaks."""
