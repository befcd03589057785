"""Rooms of up to a hundred, with a host, a set number of rounds and a final table."""
