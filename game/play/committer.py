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
LONGEST_GATHER_S = 0.016  # A frame.
# Shares of a core. Up to the first no move waits for company, and from the second for longest.
IDLE, BUSY = 0.15, 0.5
LOAD_WINDOW_S = 0.25


class Pace:
    """The least time between commits. One costs as much as a move, so a busy process makes few."""

    def __init__(self, now: float, cpu_s: float) -> None:
        self._since, self._cpu_s = now, cpu_s
        self._gather_s = 0.0

    def gather_s(self, now: float, cpu_s: float) -> float:
        """`cpu_s` is what the process has used so far."""
        if (passed := now - self._since) >= LOAD_WINDOW_S:
            strain = ((cpu_s - self._cpu_s) / passed - IDLE) / (BUSY - IDLE)
            self._gather_s = LONGEST_GATHER_S * min(max(strain, 0), 1)
            self._since, self._cpu_s = now, cpu_s
        return self._gather_s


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
        last_game, pace = 0, Pace(time.monotonic(), time.process_time())
        while True:
            batch = self._next_batch()
            began = time.monotonic()
            next_at = began + pace.gather_s(began, time.process_time())
            _commit(batch)
            is_alone = len(batch) == 1 and batch[0].row.game_id == last_game
            if not is_alone and (wait_s := next_at - time.monotonic()) > 0:
                time.sleep(wait_s)
            last_game = batch[0].row.game_id

    def _next_batch(self) -> list[_Waiting]:
        batch = [self._arrivals.get()]
        batch += [self._arrivals.get() for _ in range(min(self._arrivals.qsize(), LARGEST_BATCH))]
        # In one order everywhere, so that two processes can't deadlock.
        return sorted(batch, key=lambda waiting: waiting.row)


def _commit(batch: list[_Waiting]) -> None:
    outcome: set[log.Row] | Exception
    began = time.monotonic()
    try:
        outcome = with_connection(partial(_append, [waiting.row for waiting in batch]))
    except Exception as error:
        outcome = error
    metrics.COMMIT_SECONDS.observe(time.monotonic() - began)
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
        with writer_lock():
            log.append_all(rows)
    except IntegrityError:
        # Rare: a place was taken, or a game packed or deleted. Halving spares the others.
        half = len(rows) // 2
        return _append(rows[:half]) | _append(rows[half:]) if half else set()
    return set(rows)


committer = Committer()
