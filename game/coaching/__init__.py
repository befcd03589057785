"""What the coach makes of a game: the job that works it out, and the words for it."""
