"""Backups. Whatever the site runs on, a backup is one SQLite database with the site's own schema.

That makes it portable between the two databases, and lets a later version read an old one by
migrating a copy of it.
"""

import logging
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import DatabaseError, connection, connections
from django.db.models import Model, QuerySet

from game.models import Game
from pyramide_site.operations import backup_files, schema, status
from pyramide_site.operations.schema import Schema
from storage.transactions import snapshot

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


logger = logging.getLogger(__name__)


def write(path: Path) -> None:
    """One consistent moment of the site, checked. The file appears whole or not at all."""
    with draft_for(path) as draft:
        if connection.vendor == "sqlite":
            connection.cursor().execute("VACUUM INTO %s", [str(draft)])
        else:
            _write_from_postgresql(draft)
        backup_files.stamp(draft)
        draft.chmod(0o600)
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if not backup_files.is_whole(draft):
            raise CommandError(f"The backup did not pass its check, so {path} was not written.")
        if objection := _objection_to_replacing(path, draft):
            raise CommandError(f"{path} {objection}. Name another file, or move it first.")
        draft.replace(path)


@contextmanager
def draft_for(path: Path) -> Iterator[Path]:
    """A path on the same disk, for a file that is deleted afterwards."""
    prefix = f".{path.name}{backup_files.DRAFT}"
    with tempfile.TemporaryDirectory(prefix=prefix, dir=path.parent) as folder:
        yield Path(folder) / "draft"


def write_automatic(occasion: str) -> Path:
    path = backup_files.occasional_path(occasion)
    status.require_room_in(path.parent)
    write(path)
    return path


def before_migrating(using: str, plan: list[object], **_signal: object) -> None:
    """Receives `pre_migrate`, so Django's own `migrate` is covered too."""
    if using == SITE and plan and not Schema().is_empty:
        try:
            logger.info("Wrote a backup to %s", write_automatic("before-migrating"))
        except (OSError, DatabaseError) as error:
            raise CommandError(
                f"No backup could be made, so nothing is migrated: {error}"
            ) from None


def checked_schema(path: Path) -> Schema:
    """The schema of the `FILE` database. Raises CommandError if it can't be restored."""
    tables = connections[FILE].introspection.table_names() if schema.is_whole(FILE) else []
    if Game._meta.db_table not in tables:
        raise not_a_backup(path)
    if (found := Schema(FILE)).is_ahead:
        raise CommandError(f"{path} is from a newer version. Install that one. Nothing changed.")
    return found


def not_a_backup(path: Path) -> CommandError:
    return CommandError(f"{path} is damaged, or is not a backup of this site. Nothing changed.")


def _objection_to_replacing(path: Path, draft: Path) -> str | None:
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return None
    site = backup_files.site_of(path) if path.is_file() else None
    if site is None or site != backup_files.site_of(draft) or _is_in_wal_mode(path):
        return "exists, and is not a backup of this site"
    if backup_files.has_lost_everyone(draft, path):
        return "holds players, and the site has none of them left"
    return None


def _is_in_wal_mode(path: Path) -> bool:
    """A live database is, and no backup. Byte 18 of SQLite's header says so."""
    with path.open("rb") as file:
        return file.read(19)[18:] == b"\x02"


def _write_from_postgresql(path: Path) -> None:
    found = Schema()
    if found.is_ahead:
        raise CommandError("Back up with the same version that last served this database.")
    with connected(DRAFT, path):
        models = found.build_in(DRAFT)
        with snapshot(copied_to=DRAFT):
            # Before the snapshot is taken, or it would see a restore's TRUNCATE but not its rows.
            lock_tables(models, "ACCESS SHARE")
            replace_rows(models, SITE, DRAFT)
