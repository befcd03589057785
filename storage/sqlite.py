"""SQLite's one writer at a time, and checkpoints that can't lose a commit.

SQLite before 3.51.3 can lose commits if one connection resets the WAL while another checkpoints
it (the "WAL-reset bug"). Automatic checkpoints are therefore off, and ours run under SQLite's
write lock, which keeps out the writers of every process.
"""

import logging
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache

from django.db import DatabaseError, OperationalError, connection, transaction

logger = logging.getLogger(__name__)

BUSY_TIMEOUT_S = 10
CHECKPOINT_EVERY_S = 1
_writer = threading.RLock()


def writer_lock() -> AbstractContextManager[None]:
    """The writers' queue, unless a transaction has passed it already or this is PostgreSQL."""
    is_needed = connection.vendor == "sqlite" and transaction.get_autocommit()
    return queued() if is_needed else nullcontext()


@contextmanager
def queued() -> Iterator[None]:
    """Queues a process's frequent writers, which SQLite would put to sleep for ever longer."""
    if not _writer.acquire(timeout=BUSY_TIMEOUT_S):
        raise OperationalError("database is locked")
    try:
        yield
    finally:
        _writer.release()


def checkpoint() -> None:
    """Call it outside a transaction, and from one thread."""
    if connection.vendor == "sqlite":
        # The FULL mode would take the lock itself, but goes ahead without it when it times out.
        with writer_lock(), transaction.atomic():
            second = _second_connection(connection.settings_dict["NAME"])
            second.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()


def checkpoint_if_written(since: int | None) -> int:
    """Takes no lock unless somebody has committed. Returns what to pass the next time."""
    second = _second_connection(connection.settings_dict["NAME"])
    version: int = second.execute("PRAGMA data_version").fetchall()[0][0]
    if version != since:
        checkpoint()
    return version


def checkpoint_forever() -> None:
    """For a process that lasts. SQLite also checkpoints, safely, as the last connection closes."""
    version = None
    while connection.vendor == "sqlite":
        time.sleep(CHECKPOINT_EVERY_S)
        try:
            version = checkpoint_if_written(version)
        except (DatabaseError, sqlite3.Error) as error:
            logger.warning("The WAL could not be checkpointed: %r", error)


@cache
def _second_connection(path: str) -> sqlite3.Connection:
    """A connection can't checkpoint within its own transaction."""
    second = sqlite3.connect(path)
    second.execute("PRAGMA fullfsync=ON")
    return second
