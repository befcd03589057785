"""Brings the database up to date, once, however many processes start together."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from django.core.management import CommandError, call_command
from django.db import DatabaseError, OperationalError, connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from storage.locks import Lock
from storage.threads import UNAVAILABLE, ping_for_writing

# A database that starts along with us, as under Docker or at boot, needs a moment.
PATIENCE_S = 10


class Schema:
    def __init__(self, alias: str = "default") -> None:
        self._alias = alias
        executor = MigrationExecutor(connections[alias])
        loader = executor.loader
        self._applied, leaves = loader.applied_migrations, loader.graph.leaf_nodes()
        self._whole_plan = executor.migration_plan(leaves, clean_start=True)
        self.is_empty = not self._applied
        self.is_behind = bool(executor.migration_plan(leaves))
        self.is_ahead = bool(self._applied.keys() - loader.disk_migrations.keys())

    def migrate(self) -> None:
        call_command("migrate", database=self._alias, interactive=False, verbosity=0)

    def build_in(self, alias: str) -> list[type[Model]]:
        """Gives an empty database this schema, even if it is behind. Returns its models."""
        plan = [
            (migration, backwards)
            for migration, backwards in self._whole_plan
            if (migration.app_label, migration.name) in self._applied
        ]
        state = MigrationExecutor(connections[alias]).migrate(None, plan)
        return state.apps.get_models(include_auto_created=True)


def update() -> bool:
    """Call it under `exclusively`. Returns whether there was anything to migrate."""
    schema = Schema()
    if schema.is_ahead:
        raise CommandError(
            "The database is from a newer version. Install that one, or restore an older backup "
            "into an empty database."
        )
    if not schema.is_empty and (fault := fault_of_writing()):
        raise fault.error
    if schema.is_behind:
        schema.migrate()
    return schema.is_behind


def sqlite_file() -> Path | None:
    return Path(connection.settings_dict["NAME"]) if connection.vendor == "sqlite" else None


def is_whole(alias: str = "default") -> bool:
    """Of a SQLite database."""
    try:
        with connections[alias].cursor() as cursor:
            return bool(cursor.execute("PRAGMA quick_check").fetchone() == ("ok",))
    except OperationalError:
        raise  # Locked or unreadable, which says nothing of what it holds.
    except DatabaseError:
        return False


class Fault(NamedTuple):
    reason: str
    fix: str

    @property
    def error(self) -> CommandError:
        return CommandError(f"The database {self.reason}\n{self.fix}")


def fault_of_connection() -> Fault | None:
    try:
        connection.ensure_connection()
    except UNAVAILABLE as error:
        if sqlite_file():
            return Fault(f"can't be opened: {error}", _how_to_make_writable())
        from storage import postgresql  # Late: SQLite's users may lack libpq.

        reason = postgresql.why_unreachable() or error
        return Fault(f"can't be reached: {reason}", "Start it, or correct DATABASE_URL.")
    except DatabaseError as error:
        return Fault(f"is damaged: {error}", "Run `pyramidekabale restore` with a backup.")
    return None


def fault_of_writing() -> Fault | None:
    try:
        ping_for_writing()
    except DatabaseError as error:
        return Fault(f"can't be written: {error}", _how_to_make_writable())
    return None


def wait_for_database() -> None:
    deadline = time.monotonic() + PATIENCE_S
    while fault := fault_of_connection():
        if sqlite_file() or time.monotonic() > deadline:
            raise fault.error


@contextmanager
def exclusively() -> Iterator[None]:
    if not sqlite_file():
        wait_for_database()
    with ExitStack() as locked:
        try:
            locked.enter_context(Lock.SCHEMA.held())
        except OSError as error:
            raise Fault(f"can't be locked: {error}", _how_to_make_writable()).error from None
        # Only now on SQLite: two processes that turn a new file to WAL at once can't both succeed.
        wait_for_database()
        yield


def _how_to_make_writable() -> str:
    if file := sqlite_file():
        return (
            f"See that its disk has room, and that the user who serves the site owns all of "
            f"{file.parent}, as with `chown -R`."
        )
    return "Let DATABASE_URL name the primary server, and a user who owns the tables."
