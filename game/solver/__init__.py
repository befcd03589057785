"""What can be said about a position, with all cards known or only those seen. Pure Python."""
