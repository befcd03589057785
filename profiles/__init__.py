"""What spans the whole site for one player: their account, My page, trophies and lifecycle."""
