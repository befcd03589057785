"""Runs the solver in a bounded pool of processes, away from the event loop."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from game.dealing.shuffling import shuffled_to, shuffled_until_winnable
from game.engine.deal import Deal
from game.engine.history import History
from game.engine.moves import Hint
from game.solver.difficulty import Level
from game.solver.hints import hint_for
from realtime import limits, metrics, processes

T = TypeVar("T")


class SolverPool:
    """A job whose process dies is run once more, in a new pool."""

    def __init__(self, size: int, niceness: int = 0) -> None:
        self._size = size
        self._niceness = niceness
        self._is_closed = False
        self._jobs: set[Future[Any]] = set()
        self._lock = threading.Lock()
        self._executor: ProcessPoolExecutor | None = None

    @property
    def queued(self) -> int:
        return len(self._jobs)

    async def run(self, job: Callable[..., T], *args: object) -> T:
        try:
            return await asyncio.wrap_future(self.submit(job, *args))
        except BrokenProcessPool:
            return await asyncio.wrap_future(self.submit(job, *args))

    def run_from_thread(self, job: Callable[..., T], *args: object) -> T:
        try:
            return self.submit(job, *args).result()
        except BrokenProcessPool:
            return self.submit(job, *args).result()

    def close(self) -> None:
        """Drops the waiting jobs, which Python would otherwise finish before it exits."""
        with self._lock:
            self._is_closed = True
        if self._executor:
            # Not waiting would race with Python's own shutdown of the pool.
            self._executor.shutdown(cancel_futures=True)

    def submit(self, job: Callable[..., T], *args: object) -> Future[T]:
        with self._lock:
            if self._is_closed:
                raise CancelledError
            limits.SOLVER_QUEUE.check(self.queued + 1)
            future = self._submit_to_living_pool(job, *args)
            self._jobs.add(future)
        future.add_done_callback(self._jobs.discard)
        return future

    def _submit_to_living_pool(self, job: Callable[..., T], *args: object) -> Future[T]:
        if self._executor is not None:
            try:
                return self._executor.submit(job, *args)
            except BrokenProcessPool:
                self._executor.shutdown(wait=False)
        self._executor = ProcessPoolExecutor(
            self._size, processes.CONTEXT, processes.serve_parent, (self._niceness,)
        )
        return self._executor.submit(job, *args)


# By how long their jobs take, so that a hint never waits behind a par.
pool = SolverPool(2)
rating_pool = SolverPool(1, niceness=5)
coach_pool = SolverPool(1, niceness=10)
slow_pool = SolverPool(1, niceness=10)
POOLS = (pool, rating_pool, coach_pool, slow_pool)
metrics.SOLVER_QUEUE.set_function(lambda: sum(each.queued for each in POOLS))


async def hint(history: History) -> Hint:
    await asyncio.to_thread(limits.SOLVER_JOBS.spend)
    # Most games can still be won, and then the past need not travel to the other process.
    advice = await pool.run(hint_for, [history.now])
    return advice if advice.move else await pool.run(hint_for, list(history.backwards()))


def winnable_deal(level: Level | None = None) -> Deal:
    """Waits for the pool, so call it from a thread."""
    limits.SOLVER_JOBS.spend()
    if level:
        return rating_pool.run_from_thread(shuffled_to, level)
    return pool.run_from_thread(shuffled_until_winnable)
