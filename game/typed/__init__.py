"""Deals that a player types in, to play or to have solved."""
