"""What `serve` does: open the port, and run daphne or uvicorn in one or more processes."""
