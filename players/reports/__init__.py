"""Names that players have reported to the moderators."""
