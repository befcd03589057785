"""Ranks for a day, points over longer periods, and their live tables."""
