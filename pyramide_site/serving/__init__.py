"""What `serve` does: prepare the data, open the port, and run daphne in one or more processes."""
