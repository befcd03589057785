"""Copies the site's rows between PostgreSQL and a SQLite file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from django.core.management.color import no_style
from django.db import connection, connections
from django.db.models import Model, QuerySet

# Aliases among Django's connections.
SITE, FILE, DRAFT = "default", "backup", "draft"
_CHUNK = 2000

Models = Sequence[type[Model]]


@contextmanager
def connected(alias: str, path: Path) -> Iterator[None]:
    sqlite = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(path)}
    connections.settings[alias] = connections.configure_settings({SITE: sqlite})[SITE]
    try:
        yield
    finally:
        connections[alias].close()
        del connections[alias], connections.settings[alias]


def lock_tables(models: Models, mode: str) -> None:
    """On PostgreSQL. Always in one order, so that a backup and a restore can't deadlock."""
    tables = ", ".join(map(connection.ops.quote_name, _tables(models)))
    connection.cursor().execute(f"LOCK TABLE {tables} IN {mode} MODE")


def replace_rows(models: Models, source: str, target: str) -> None:
    """Call it within a transaction of the target's."""
    operations = connections[target].ops
    operations.execute_sql_flush(operations.sql_flush(no_style(), _tables(models)))
    for model in (each for each in models if not each._meta.proxy):
        rows = QuerySet[Model](model, using=source).iterator(_CHUNK)  # A manager may skip some.
        while chunk := list(islice(rows, _CHUNK)):
            QuerySet[Model](model, using=target).bulk_create(chunk)


def _tables(models: Models) -> list[str]:
    return sorted({model._meta.db_table for model in models})
