"""What the map and a step's board show and say."""
