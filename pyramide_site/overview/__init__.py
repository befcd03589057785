"""What the admin opens on, and the announcement that the operator sets there."""
