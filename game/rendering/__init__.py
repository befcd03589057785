"""A player's view as HTML and as words."""
