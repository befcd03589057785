"""Commits the moves of all games in batches: what arrives during one commit makes the next."""

import asyncio
from time import monotonic
from typing import NamedTuple

from django.db import IntegrityError, connection

from game import log
from realtime import metrics
from realtime.database import DatabaseThreads
from realtime.tasks import Worker

LARGEST_BATCH = 500
WORTHWHILE_BATCH = 20
GATHER_S = 0.005


class _Waiting(NamedTuple):
    row: log.Row
    stored: asyncio.Future[bool]


class Committer:
    def __init__(self) -> None:
        self._queue: list[_Waiting] = []
        self._last_game, self._last_at = 0, 0.0
        self._writer = Worker(self._drain)
        # Its own thread, so that no move waits behind somebody's slow read.
        self._in_thread = DatabaseThreads(1, "committer", is_urgent=True)

    def commit(self, row: log.Row) -> asyncio.Future[bool]:
        """Resolves once the row is durable, or to False if its place in the log was taken."""
        stored = asyncio.get_running_loop().create_future()
        self._queue.append(_Waiting(row, stored))
        self._writer.wake()
        return stored

    async def _drain(self) -> None:
        while self._queue:
            await self._gather()
            batch = self._next_batch()
            outcome: set[int] | Exception
            try:
                outcome = await self._in_thread(_append, [waiting.row for waiting in batch])
            except Exception as error:
                outcome = error
            for row, stored in batch:
                if stored.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    stored.set_exception(outcome)
                else:
                    stored.set_result(row.game_id in outcome)

    async def _gather(self) -> None:
        """A commit costs as much as two moves, so on a busy server a small batch waits for more."""
        game_id, wait = self._queue[0].row.game_id, self._last_at + GATHER_S - monotonic()
        if wait > 0 and game_id != self._last_game and len(self._queue) < WORTHWHILE_BATCH:
            await asyncio.sleep(wait)
        self._last_game, self._last_at = game_id, monotonic()

    def _next_batch(self) -> list[_Waiting]:
        """At most one row of a game, so that the outcome can name rows by game."""
        batch: dict[int, _Waiting] = {}
        later = []
        for waiting in self._queue:
            if waiting.row.game_id in batch or len(batch) == LARGEST_BATCH:
                later.append(waiting)
            else:
                batch[waiting.row.game_id] = waiting
        self._queue = later
        # In one order everywhere, so that two processes can't deadlock.
        return [batch[game_id] for game_id in sorted(batch)]


def _append(rows: list[log.Row]) -> set[int]:
    """Returns the games whose row was stored."""
    connection.skips_the_line = True  # type: ignore[attr-defined]  # Of SQLite's writers.
    try:
        with metrics.COMMIT_SECONDS.time():
            log.append_all(rows)
    except IntegrityError:
        # Rare: a place was taken, or a game deleted. Halving finds it without failing the others.
        half = len(rows) // 2
        return _append(rows[:half]) | _append(rows[half:]) if half else set()
    return {row.game_id for row in rows}


committer = Committer()
