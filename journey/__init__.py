"""Rejsen: numbered steps along the Nile, played for stars and without a clock."""
