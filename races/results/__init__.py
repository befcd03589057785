"""Races that are over."""
