"""The database from a server's side: threads, deadlines, checkpoints and stored jobs."""
