"""Backups, migrations and the state of the site."""
