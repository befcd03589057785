"""Stepping through a game that has ended."""
