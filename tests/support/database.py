"""Empties a database between tests, in a fraction of the time that Django's flush takes."""

from django.db import connection, transaction

# Filled by the migrations.
KEPT = {"django_migrations", "django_content_type"}


def empty_tables():
    tables = sorted({*connection.introspection.table_names()} - KEPT)
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":  # Or a server's job could add a row meanwhile.
            cursor.execute(f"LOCK TABLE {', '.join(tables)} IN EXCLUSIVE MODE")
        for table in tables:
            cursor.execute(f"DELETE FROM {table}")


def checkpoint():
    """Keeps SQLite's WAL short while no server does."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")
