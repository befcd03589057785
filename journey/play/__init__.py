"""A player's games at the steps, and how far those have brought them."""
