"""The move service: inputs, the session that applies them, the log and the modes' hooks."""
