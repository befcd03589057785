"""The pages and the log-in that change, merge, export or delete a player."""
