"""Computer players, and the times that they set. Free of Django, for the solver's processes."""
