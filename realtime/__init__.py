"""What every socket needs, whatever it is for: pushes, presence, limits and a base consumer."""
