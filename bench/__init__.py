"""Measurements against the project's targets."""
