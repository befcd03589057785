"""Backups. Whatever the site runs on, a backup is one SQLite database with the site's own schema.

That makes it portable between the two databases, and lets a later version read an old one by
migrating a copy of it.
"""

import logging
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import DatabaseError, connection, connections
from django.db.models import Model, QuerySet
from django.utils import timezone

from game.models import Game
from pyramide_site.operations import backup_files, schema
from pyramide_site.operations.schema import Schema
from storage import sql
from storage.transactions import snapshot

logger = logging.getLogger(__name__)

BACKUP = "backup"  # The name of the daily `Chore`.
QUIET_HOUR = timedelta(hours=4)  # After the daily has closed. A site that was off catches up.
# For the games to go on with: this much, or this share of a small disk.
SPARE_BYTES, SPARE_SHARE = 100 * 10**6, 0.05
# Aliases among Django's connections.
SITE, FILE, DRAFT = "default", "backup", "draft"
_CHUNK = 2000

Models = Sequence[type[Model]]


class DiskUse(NamedTuple):
    """In bytes."""

    database: int
    backups: int
    free: int  # Where the data folder is.


def disk_use() -> DiskUse:
    if path := schema.sqlite_file():
        database = _size(path, path.with_name(f"{path.name}-wal"))
    else:
        ((database,),) = sql.fetch("SELECT pg_database_size(current_database())")
    backups = _size(*backup_files.made_here())
    return DiskUse(database, backups, shutil.disk_usage(settings.DATA_DIR).free)


def shortage_in(folder: Path, *, database_size: int | None = None) -> str | None:
    """Returns a message if the folder's disk lacks room for a copy of the database."""
    total, _, free = shutil.disk_usage(folder)
    spare = min(SPARE_BYTES, int(SPARE_SHARE * total))
    needed = spare + (disk_use().database if database_size is None else database_size)
    if free >= needed:
        return None
    return f"The disk of {folder} is full: it has {megabytes(free)} and needs {megabytes(needed)}."


def require_room_in(folder: Path) -> None:
    """A backup that filled the disk would stop the games too."""
    if shortage := shortage_in(folder):
        raise OSError(shortage)


def megabytes(size: int) -> str:
    return f"{size / 10**6:,.0f} MB"


def day_of(moment: datetime) -> date:
    """A chore's day turns at the quiet hour."""
    return (timezone.localtime(moment) - QUIET_HOUR).date()


def _size(*paths: Path) -> int:
    return sum(path.stat().st_size for path in paths if path.is_file())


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
    require_room_in(path.parent)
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
    """A live database is in WAL mode, and a backup never. It is byte 18 of SQLite's header."""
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
