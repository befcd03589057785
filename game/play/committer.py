"""Commits the moves of all games in batches: what arrives during one commit makes the next."""

import asyncio
import threading
import time
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import NamedTuple

from django.db import IntegrityError

from game.play import log
from realtime import metrics
from storage.sqlite import writer_lock
from storage.threads import with_connection

LARGEST_BATCH = 500
GATHER_S = 0.016  # A commit costs as much as a few moves, so they come at most once a frame.


class _Waiting(NamedTuple):
    row: log.Row
    stored: asyncio.Future[bool]


class Committer:
    """Has a thread of its own, so that no move waits behind somebody's slow read.

    It fetches its own work, since handing over a batch costs the event loop as much as a move.
    """

    def __init__(self) -> None:
        self._arrivals = SimpleQueue[_Waiting]()
        self._thread = threading.Thread(target=self._commit_forever, name="committer", daemon=True)

    def commit(self, row: log.Row) -> asyncio.Future[bool]:
        """Resolves once the row is durable, or to False if its place in the log was taken."""
        if self._thread.ident is None:
            self._thread.start()
        stored = asyncio.get_running_loop().create_future()
        self._arrivals.put(_Waiting(row, stored))
        return stored

    def _commit_forever(self) -> None:
        last_game = 0
        while True:
            batch = self._next_batch()
            began = time.monotonic()
            _commit(batch)
            if len(batch) > 1 or batch[0].row.game_id != last_game:  # One alone never waits.
                time.sleep(max(0, began + GATHER_S - time.monotonic()))
            last_game = batch[0].row.game_id

    def _next_batch(self) -> list[_Waiting]:
        batch = [self._arrivals.get()]
        batch += [self._arrivals.get() for _ in range(min(self._arrivals.qsize(), LARGEST_BATCH))]
        # In one order everywhere, so that two processes can't deadlock.
        return sorted(batch, key=lambda waiting: waiting.row)


def _commit(batch: list[_Waiting]) -> None:
    outcome: set[log.Row] | Exception
    try:
        outcome = with_connection(partial(_append, [waiting.row for waiting in batch]))
    except Exception as error:
        outcome = error
    with suppress(RuntimeError):  # The server has stopped.
        batch[-1].stored.get_loop().call_soon_threadsafe(_resolve, batch, outcome)


def _resolve(batch: list[_Waiting], outcome: set[log.Row] | Exception) -> None:
    for row, stored in batch:
        if stored.cancelled():
            continue
        if isinstance(outcome, Exception):
            stored.set_exception(outcome)
        else:
            stored.set_result(row in outcome)
            outcome.discard(row)


def _append(rows: list[log.Row]) -> set[log.Row]:
    """Returns the rows that were stored."""
    try:
        with metrics.COMMIT_SECONDS.time(), writer_lock():
            log.append_all(rows)
    except IntegrityError:
        # Rare: a place was taken, or a game packed or deleted. Halving spares the others.
        half = len(rows) // 2
        return _append(rows[:half]) | _append(rows[half:]) if half else set()
    return set(rows)


committer = Committer()
