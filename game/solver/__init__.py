"""Exact answers about positions, in pure Python on top of the engine."""
