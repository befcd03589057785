"""Copies SQLite's journal into the database in the background.

Left to itself, SQLite has an unlucky commit do it, and every move waits 30 to 60 ms meanwhile.
"""

import logging
import threading
import time

from django.db import DatabaseError, connection

logger = logging.getLogger(__name__)

EVERY_S = 1
WORTHWHILE_PAGES = 1000


def keep_checkpointing() -> None:
    if connection.vendor == "sqlite":
        threading.Thread(target=_checkpoint_forever, name="checkpoints", daemon=True).start()


def checkpoint() -> None:
    if _copy() >= WORTHWHILE_PAGES:
        # The journal starts afresh only if nothing was added meanwhile, so the writers wait for
        # the little that has been.
        _copy()
        with connection.take_turn():  # type: ignore[attr-defined]
            _copy()


def _copy() -> int:
    """Returns the length of the journal, in pages."""
    with connection.cursor() as cursor:
        return int(cursor.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()[1])


def _checkpoint_forever() -> None:
    while True:
        time.sleep(EVERY_S)
        try:
            checkpoint()
        except DatabaseError as error:
            logger.warning("The database's journal could not be emptied: %r", error)
