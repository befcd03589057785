"""The pages by which a player logs in, and looks after their account, devices and keys."""
