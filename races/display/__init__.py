"""A room as its page and its socket show it. Drawing only reads."""
