"""Shuffling, rating and solving deals, in the solver's processes."""
