"""The board's socket."""
