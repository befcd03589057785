"""Commits the moves of all games in batches: what arrives during one commit makes the next."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from django.db import IntegrityError

from game import log
from realtime.database import DatabaseThreads
from realtime.tasks import Worker

LARGEST_BATCH = 500


class _Waiting(NamedTuple):
    row: log.Row
    stored: asyncio.Future[bool]


class Committer:
    def __init__(self) -> None:
        self._queue: list[_Waiting] = []
        self._writer = Worker(self._drain)
        # Its own thread, so that no move waits behind somebody's slow read.
        self._in_thread = DatabaseThreads(1, "committer")

    def commit(self, row: log.Row) -> asyncio.Future[bool]:
        """Resolves once the row is durable, or to False if its place in the log was taken."""
        stored = asyncio.get_running_loop().create_future()
        self._queue.append(_Waiting(row, stored))
        self._writer.wake()
        return stored

    async def _drain(self) -> None:
        while self._queue:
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

    def _next_batch(self) -> list[_Waiting]:
        """At most one row of a game, so that the database's answer can name rows by game."""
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
    try:
        return log.append(rows)
    except IntegrityError:
        # One of the games has been deleted, and the others should not fail with it.
        stored: set[int] = set()
        for row in rows:
            with suppress(IntegrityError):
                stored |= log.append([row])
        return stored


committer = Committer()
