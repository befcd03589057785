"""Replaces the whole site with a backup. Play stops only for what can't be done beforehand."""

import logging
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import OperationalError, connection
from django.db.models import AutoField, Model
from django.utils import timezone

from game.models import Game
from players.models import DeviceLink, Player
from pyramide_site.config import data_folder
from pyramide_site.models import CookiePrefix
from pyramide_site.operations import backup_files, backups, revocations, schema
from pyramide_site.operations.backups import FILE, SITE
from storage import locks, sql, sqlite
from storage.locks import Lock
from storage.models import Chore
from storage.transactions import write

logger = logging.getLogger(__name__)

# Left unused, for the ids that are given out while a restore is prepared, or that a lost database
# gave out after the backup.
ID_GAP = 1_000_000
LOCK_PATIENCE_S = 60


def restore(path: Path) -> Path | None:
    """Returns the path of a backup of the site that was replaced, if it had players."""
    # Checked first, so that a wrong file changes nothing.
    with _migrated_copy(path) as copy:
        set_aside_if_damaged()
        with schema.exclusively():
            schema.update()
            has_seen_backup = revocations.site_has_seen_backup()
            _mark_as_restored()
            next_ids = _renumber(copy)
            with _play_stopped():
                has_players = Player.objects.exists()
                kept = backups.write_automatic("before-restoring") if has_players else None
                revocations.carry_over(has_seen_backup=has_seen_backup)
                if file := schema.sqlite_file():
                    _load_pages(copy, file)
                else:
                    _load_rows(next_ids)
            backup_files.note_site()
    return kept


def set_aside_if_damaged() -> None:
    """Makes room for a restore, which is most needed when SQLite's own file is ruined."""
    if (file := schema.sqlite_file()) and not schema.is_whole():
        connection.close()
        logger.warning("Moved the damaged database to %s", set_aside(file, "", "-wal", "-shm"))


def set_aside(file: Path, *suffixes: str) -> Path:
    kept = backup_files.occasional_path("damaged")
    for suffix in suffixes:
        with suppress(FileNotFoundError):
            shutil.move(f"{file}{suffix}", f"{kept}{suffix}")
    return kept


@contextmanager
def _migrated_copy(path: Path) -> Iterator[Path]:
    """A migrated copy of the backup, connected as the `FILE` database."""
    path.stat()  # SQLite would not say why it can't be opened.
    with backups.draft_for(backup_files.occasional_path("restoring")) as copy:
        address = f"{path.resolve().as_uri()}?mode=ro"
        try:
            # Through SQLite, since a database that was copied by hand may have rows in its WAL.
            with closing(sqlite3.connect(address, uri=True)) as source, _unguarded(copy) as target:
                source.backup(target)
                target.execute("PRAGMA journal_mode=DELETE")
        except sqlite3.OperationalError as error:
            raise OSError(error) from None
        except sqlite3.DatabaseError:
            raise backups.not_a_backup(path) from None
        with backups.connected(FILE, copy):
            backups.checked_schema(path).migrate()
            yield copy


@contextmanager
def _unguarded(draft: Path) -> Iterator[sqlite3.Connection]:
    """A connection with no journal and no checks of foreign keys."""
    with closing(sqlite3.connect(draft, isolation_level=None)) as file:
        file.executescript(
            "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA foreign_keys=OFF"
        )
        yield file


def _mark_as_restored() -> None:
    chores = Chore.objects.using(FILE)
    chores.filter(name=backups.BACKUP).delete()  # It tells of a file that may be elsewhere.
    chores.update_or_create(name=locks.RESTORED, defaults={"done_at": timezone.now()})
    # A link may have been used since the backup was made.
    DeviceLink.objects.using(FILE).update(expires_at=timezone.now())
    if not CookiePrefix.objects.using(FILE).exists():
        CookiePrefix.objects.using(FILE).create(pk=1, text=CookiePrefix.stored())


def _renumber(copy: Path) -> dict[str, int]:
    """Makes sure that no id is used twice. Returns the highest that each table may have used."""
    counted = [model._meta.db_table for model in _models() if isinstance(model._meta.pk, AutoField)]
    in_site = {table: _highest_id_ever(table) for table in counted}
    with _unguarded(copy) as file:
        in_copy = dict(file.execute("SELECT name, seq FROM sqlite_sequence"))
        highest = {table: max(in_site[table], in_copy.get(table, 0)) + ID_GAP for table in counted}
        if in_site[games := Game._meta.db_table]:
            highest[games] = _move_games_above(highest[games], file)
        file.execute("DELETE FROM sqlite_sequence WHERE name != 'django_migrations'")
        file.executemany("INSERT INTO sqlite_sequence VALUES (?, ?)", highest.items())
    return highest


def _move_games_above(floor: int, file: sqlite3.Connection) -> int:
    """A move that was on its way then finds its game gone, and can't leave a gap in its log."""
    least, most = file.execute(f"SELECT min(id), max(id) FROM {Game._meta.db_table}").fetchone()
    if least is None:
        return floor
    shift: int = floor + 1 - least
    for model in _models():
        for field in model._meta.concrete_fields:
            if field.related_model is Game or field is Game._meta.pk:
                table, column = model._meta.db_table, field.column
                file.execute(
                    f"UPDATE {table} SET {column} = {column} + ? WHERE {column} NOT NULL", [shift]
                )
    return int(most + shift)


def _highest_id_ever(table: str) -> int:
    if connection.vendor == "sqlite":
        query = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = %s"
    else:
        query = "SELECT nextval(pg_get_serial_sequence(%s, 'id')) - 1"
    return int(sql.fetch(query, table)[0][0])


@contextmanager
def _play_stopped() -> Iterator[None]:
    with Lock.RESTORE.held():
        data_folder.return_to_owner(settings.DATA_DIR)  # The servers must be able to see the lock.
        time.sleep(2 * locks.WATCH_S)  # For them to notice, and to finish what they have begun.
        yield
    time.sleep(2 * locks.WATCH_S)  # So that they are serving again when the command ends.


def _load_pages(copy: Path, file: Path) -> None:
    """Replaces SQLite's file, in one transaction."""
    deadline = time.monotonic() + LOCK_PATIENCE_S

    def give_up_in_time(result: int, *_progress: int) -> None:
        if result == sqlite3.SQLITE_BUSY and time.monotonic() > deadline:
            raise OperationalError("Another program keeps the database locked")

    try:
        with _unguarded(copy) as source, closing(sqlite3.connect(file)) as target:
            target.executescript(connection.settings_dict["OPTIONS"]["init_command"])
            source.backup(target, progress=give_up_in_time)
    except sqlite3.Error as error:
        raise OSError(error) from None
    with suppress(OperationalError, sqlite3.Error):  # The site is restored, whatever this does.
        sqlite.checkpoint()  # Now, or the first moves would wait for it.


@write()
def _load_rows(highest_ids: dict[str, int]) -> None:
    _lock_every_table()
    backups.replace_rows(_models(), FILE, SITE)
    for table, highest in highest_ids.items():
        sql.fetch("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", table, highest)


def _lock_every_table() -> None:
    """Lets go and tries again long before PostgreSQL would find a deadlock and end one of us."""
    deadline = time.monotonic() + LOCK_PATIENCE_S
    connection.cursor().execute("SET LOCAL lock_timeout = '100ms'")
    while True:
        try:
            with write():
                backups.lock_tables(_models(), "ACCESS EXCLUSIVE")
            break
        except OperationalError:
            if time.monotonic() > deadline or not connection.is_usable():
                raise
            time.sleep(0.1)
    connection.cursor().execute("SET LOCAL lock_timeout = 0")


def _models() -> list[type[Model]]:
    return [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
