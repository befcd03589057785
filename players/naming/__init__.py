"""Which names and nicknames are allowed."""
