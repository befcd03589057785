"""Brings the database up to date, once, however many processes start together."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import psycopg
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, connections
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from storage.postgresql import Connection
from storage.threads import UNAVAILABLE

# A database that starts along with us, as under Docker or at boot, needs a moment.
PATIENCE_S = 10
LOCK_PATIENCE_S = 900
_ADVISORY_LOCK = 0x7079_7261


class Schema:
    def __init__(self, alias: str = "default") -> None:
        self._alias = alias
        executor = MigrationExecutor(connections[alias])
        loader = executor.loader
        self.is_empty = not loader.applied_migrations
        self.is_behind = bool(executor.migration_plan(loader.graph.leaf_nodes()))
        self.is_ahead = bool(loader.applied_migrations.keys() - loader.disk_migrations.keys())

    def migrate(self) -> None:
        call_command("migrate", database=self._alias, interactive=False, verbosity=0)


class Fault(NamedTuple):
    reason: str
    fix: str


def fault_of_connection() -> Fault | None:
    try:
        connection.ensure_connection()
    except UNAVAILABLE as error:
        fix = "Start it, or correct DATABASE_URL."
        if connection.vendor == "sqlite":
            fix = "See that its disk has room and can be written, or correct DATABASE_URL."
        return Fault(f"can't be reached: {_reason(error)}", fix)
    except DatabaseError as error:
        return Fault(f"is damaged: {error}", "Run `pyramidekabale restore` with a backup.")
    return None


def wait_for_database() -> None:
    deadline = time.monotonic() + PATIENCE_S
    while fault := fault_of_connection():
        if connection.vendor == "sqlite" or time.monotonic() > deadline:
            raise CommandError(f"The database {fault.reason}\n{fault.fix}")


@contextmanager
def exclusively() -> Iterator[None]:
    """Both kinds of lock are released if their holder dies."""
    if connection.vendor == "sqlite":
        # Before connecting: two processes that turn a new file to WAL at once can't both succeed.
        with FileLock(f"{connection.settings_dict['NAME']}.lock"):
            wait_for_database()
            yield
        return
    wait_for_database()
    # A transaction's lock, on a connection of its own. Behind PgBouncer, a session's would leak.
    with _connect() as holder, holder.transaction():
        holder.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        deadline = time.monotonic() + LOCK_PATIENCE_S
        attempt = f"SELECT pg_try_advisory_xact_lock({_ADVISORY_LOCK})"
        while holder.execute(attempt).fetchone() != (True,):
            if time.monotonic() > deadline:
                raise CommandError("Another process is still migrating or restoring the database.")
            time.sleep(0.2)
        yield


def _connect() -> Connection:
    return Connection.connect(autocommit=True, **connection.get_connection_params())


def _reason(error: Exception) -> str:
    """The pool says only that it timed out; a connection of our own is told why."""
    if connection.vendor != "sqlite":
        try:
            _connect().close()
        except psycopg.Error as cause:
            return str(cause).strip()
    return str(error)
