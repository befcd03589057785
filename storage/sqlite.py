"""Checkpoints that can't lose a commit.

SQLite before 3.51.3 can lose commits if one connection resets the WAL while another checkpoints
it (the "WAL-reset bug"). Automatic checkpoints are therefore off, and ours run under SQLite's
write lock, which keeps out the writers of every process.
"""

import logging
import sqlite3
import threading
import time
from functools import cache

from django.db import DatabaseError, connection, transaction

logger = logging.getLogger(__name__)

CHECKPOINT_EVERY_S = 1


def keep_checkpointing() -> None:
    """For a process that lasts. SQLite also checkpoints, safely, as the last connection closes."""
    if connection.vendor == "sqlite":
        threading.Thread(target=_checkpoint_forever, name="checkpoints", daemon=True).start()


def checkpoint() -> None:
    """Call it outside a transaction, and from one thread."""
    if connection.vendor == "sqlite":
        # The FULL mode would take the lock itself, but goes ahead without it when it times out.
        with transaction.atomic():
            second = _second_connection(connection.settings_dict["NAME"])
            second.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()


@cache
def _second_connection(path: str) -> sqlite3.Connection:
    """A connection can't checkpoint within its own transaction."""
    second = sqlite3.connect(path)
    second.execute("PRAGMA fullfsync=ON")
    return second


def _checkpoint_forever() -> None:
    while True:
        time.sleep(CHECKPOINT_EVERY_S)
        try:
            checkpoint()
        except (DatabaseError, sqlite3.Error) as error:
            logger.warning("The WAL could not be checkpointed: %r", error)
