"""Glicko-2 ratings, from quick races."""
