"""Backups. Whatever the site runs on, a backup is one SQLite database with the site's own schema.

That makes it portable between the two databases, and lets a later version read an old one by
migrating a copy of it.
"""

import logging
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import DatabaseError, OperationalError, connection, connections, transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from game.models import Game
from pyramide_site.operations.schema import Schema

logger = logging.getLogger(__name__)

# Aliases among Django's connections.
SITE, FILE, DRAFT = "default", "backup", "draft"
_CHUNK = 2000


def write(path: Path, *, is_checked: bool = False) -> None:
    """One consistent moment of the site. The file appears whole or not at all."""
    with tempfile.TemporaryDirectory(prefix=draft_prefix(path), dir=path.parent) as folder:
        draft = Path(folder) / "draft"
        if connection.vendor == "sqlite":
            connection.cursor().execute("VACUUM INTO %s", [str(draft)])
        else:
            _write_from_postgresql(draft)
        draft.chmod(0o600)
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if is_checked:
            check(draft)
        draft.replace(path)


def draft_prefix(path: Path) -> str:
    return f".{path.name}.draft-"


def write_checked(path: Path) -> None:
    write(path, is_checked=True)


def check(path: Path) -> None:
    """Raises CommandError unless this version could restore it."""
    with _connected(FILE, path):
        _check(path)


def write_automatic(occasion: str) -> Path:
    path = _automatic_path(occasion)
    write(path)
    logger.info("Wrote a backup to %s", path)
    return path


def set_aside_if_damaged() -> None:
    """Makes room for a restore, which is most needed when SQLite's own file is ruined."""
    if connection.vendor == "sqlite" and not is_whole(SITE):
        connection.close()
        kept = _automatic_path("damaged")
        for suffix in ("", "-wal", "-shm"):
            with suppress(FileNotFoundError):
                shutil.move(f"{connection.settings_dict['NAME']}{suffix}", f"{kept}{suffix}")
        logger.warning("Moved the damaged database to %s", kept)


def update_schema() -> None:
    """Call it under `schema.exclusively`."""
    schema = Schema()
    if schema.is_ahead:
        raise CommandError(
            "The database is from a newer version. Install that one, or restore an older backup "
            "into an empty database."
        )
    if schema.is_behind:
        if connection.vendor == "sqlite" and not schema.is_empty:
            write_automatic("before-migrating")
        schema.migrate()
        logger.info("Migrated the database")


@contextmanager
def opened(path: Path) -> Iterator[None]:
    """Makes an up-to-date copy of a backup available as the `FILE` database."""
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as folder:
        copy = shutil.copyfile(path, Path(folder) / "copy")
        with _connected(FILE, copy):
            _check(path).migrate()
            yield


def load() -> None:
    """Replaces the site's data with the opened backup's, in one transaction."""
    with transaction.atomic():
        _empty(SITE)
        # The games get ids that no socket can know. One that is still open then finds its game
        # gone and reconnects, instead of appending to a log that has changed under it.
        _copy(FILE, SITE, game_ids_above=_highest_game_id_ever())
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), _models()):
                cursor.execute(statement)


def _automatic_path(occasion: str) -> Path:
    folder: Path = settings.DATA_DIR / "backups"
    folder.mkdir(exist_ok=True)
    return folder / f"{timezone.now():%Y-%m-%d-%H%M%S}-{occasion}.sqlite3"


def is_whole(alias: str) -> bool:
    try:
        with connections[alias].cursor() as cursor:
            return bool(cursor.execute("PRAGMA quick_check").fetchone() == ("ok",))
    except OperationalError:
        raise  # Locked or unreadable, which says nothing of what it holds.
    except DatabaseError:
        return False


def _check(path: Path) -> Schema:
    tables = connections[FILE].introspection.table_names() if is_whole(FILE) else []
    if Game._meta.db_table not in tables:
        raise CommandError(f"{path} is damaged, or is not a backup of this site. Nothing changed.")
    if (schema := Schema(FILE)).is_ahead:
        raise CommandError(f"{path} is from a newer version. Install that one. Nothing changed.")
    return schema


def _write_from_postgresql(path: Path) -> None:
    schema = Schema()
    if schema.is_behind or schema.is_ahead:
        raise CommandError("Back up with the same version that last served this database.")
    with _connected(DRAFT, path):
        Schema(DRAFT).migrate()
        with transaction.atomic(), transaction.atomic(DRAFT):
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            connection.cursor().execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            _empty(DRAFT)
            _copy(SITE, DRAFT)


@contextmanager
def _connected(alias: str, path: Path) -> Iterator[None]:
    sqlite = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(path)}
    connections.settings[alias] = connections.configure_settings({SITE: sqlite})[SITE]
    try:
        yield
    finally:
        connections[alias].close()
        del connections[alias], connections.settings[alias]


def _models() -> list[type[Model]]:
    return [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]


def _empty(alias: str) -> None:
    operations = connections[alias].ops
    tables = [model._meta.db_table for model in _models()]
    operations.execute_sql_flush(operations.sql_flush(no_style(), tables))


def _copy(source: str, target: str, game_ids_above: int = 0) -> None:
    for model in _models():
        game_columns = [
            field.attname
            for field in model._meta.concrete_fields
            if field.related_model is Game or field is Game._meta.pk
        ]
        rows = QuerySet[Model](model, using=source).iterator(_CHUNK)  # A manager may skip some.
        while chunk := list(islice(rows, _CHUNK)):
            for row in chunk:
                for column in game_columns:
                    if (game_id := getattr(row, column)) is not None:
                        setattr(row, column, game_id + game_ids_above)
            QuerySet[Model](model, using=target).bulk_create(chunk)


def _highest_game_id_ever() -> int:
    query = "SELECT nextval(pg_get_serial_sequence(%s, 'id'))"
    if connection.vendor == "sqlite":
        query = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = %s"
    with connection.cursor() as cursor:
        cursor.execute(query, [Game._meta.db_table])
        return int(cursor.fetchone()[0])
