"""Runs the solver in a bounded pool of processes, away from the event loop."""

import asyncio
import multiprocessing
import os
import random
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from game.engine.cards import PACK
from game.engine.deal import Deal
from game.engine.history import History
from game.engine.moves import Hint
from game.engine.position import Position
from game.solver.hints import hint_for
from game.solver.verdict import can_win

T = TypeVar("T")

PROCESSES = 2
LONGEST_QUEUE = 200


class SolverBusy(Exception):
    pass


class SolverPool:
    def __init__(self, processes: int, longest_queue: int) -> None:
        self._processes = processes
        self._room = threading.BoundedSemaphore(longest_queue)
        self._lock = threading.Lock()
        self._executor: ProcessPoolExecutor | None = None

    async def run(self, job: Callable[..., T], *args: object) -> T:
        try:
            return await asyncio.wrap_future(self._submit(job, *args))
        except BrokenProcessPool:
            return await asyncio.wrap_future(self._submit(job, *args))

    def run_from_thread(self, job: Callable[..., T], *args: object) -> T:
        try:
            return self._submit(job, *args).result()
        except BrokenProcessPool:
            return self._submit(job, *args).result()

    def _submit(self, job: Callable[..., T], *args: object) -> Future[T]:
        if not self._room.acquire(blocking=False):
            raise SolverBusy
        try:
            with self._lock:
                future = self._submit_to_living_pool(job, *args)
        except BaseException:
            self._room.release()
            raise
        future.add_done_callback(lambda _: self._room.release())
        return future

    def _submit_to_living_pool(self, job: Callable[..., T], *args: object) -> Future[T]:
        if self._executor is not None:
            try:
                return self._executor.submit(job, *args)
            except BrokenProcessPool:
                self._executor.shutdown(wait=False)
        # Spawned, since a fork would copy the server's threads' locks and its sockets.
        context = multiprocessing.get_context("spawn")
        self._executor = ProcessPoolExecutor(self._processes, context, _follow_parent)
        return self._executor.submit(job, *args)


def _follow_parent() -> None:
    """Leaves Ctrl-C to the server, and ends with it even if it is killed."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


pool = SolverPool(PROCESSES, LONGEST_QUEUE)


async def hint(history: History) -> Hint:
    # Most games can still be won, and then the past need not travel to the other process.
    advice = await pool.run(hint_for, [history.now])
    return advice if advice.move else await pool.run(hint_for, list(history.backwards()))


def shuffled_deal() -> Deal:
    return Deal(tuple(random.SystemRandom().sample(PACK, len(PACK))))


def winnable_deal() -> Deal:
    """Waits for the pool, so call it from a thread."""
    return pool.run_from_thread(_shuffle_until_winnable)


def _shuffle_until_winnable() -> Deal:
    while not can_win(Position.dealt(deal := shuffled_deal())):
        pass
    return deal
