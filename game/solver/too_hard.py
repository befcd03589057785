class TooHard(Exception):
    """The search reached its limit, and gives no answer rather than a guess."""
