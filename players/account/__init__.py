"""Signing up, logging in, and a player's say over their data."""
