"""My page and the calendar."""
