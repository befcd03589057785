"""Free play, challenges and the guide."""
