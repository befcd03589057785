"""Runs the solver in bounded pools of processes, away from the event loop.

A wait that runs out raises OverLimit, as a full queue does.
"""

import asyncio
import atexit
import logging
import threading
from collections.abc import Callable, Iterator
from concurrent import futures
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from functools import partial
from itertools import count
from queue import PriorityQueue
from typing import Any, TypeVar

from game.dealing.shuffling import shuffled_to
from game.engine.deal import Deal
from game.engine.history import History
from game.engine.moves import Hint
from game.engine.position import Position
from game.solver.difficulty import Level
from game.solver.hints import hint_for, throws_away_the_win
from realtime import limits, metrics, processes
from storage.transactions import outside_form

T = TypeVar("T")
logger = logging.getLogger(__name__)

# Pages and sockets have few threads. So only this many players may keep one waiting for long.
PLACES = 4
WAIT_WITHOUT_PLACE_S = 2

_in_place: set[str] = set()
_places_lock = threading.Lock()


class SolverPool:
    """A job whose process dies, or is stuck for `stuck_s`, is run once more in a new one.

    Players take turns: someone's second job waits behind everybody else's first.
    """

    def __init__(self, size: int, stuck_s: float, niceness: int = 0) -> None:
        self._stuck_s = stuck_s
        self.longest_wait_s = 2 * stuck_s
        self.niceness = niceness
        self._size = size
        self._children: list[processes.Child] = []
        self._queue: PriorityQueue[tuple[Any, ...]] = PriorityQueue()
        self._numbers = count()
        self._owners: dict[Future[Any], str] = {}
        self._lock = threading.Lock()
        self._is_closed = False

    @property
    def queued(self) -> int:
        return len(self._owners)

    async def run(self, job: Callable[..., T], *args: object) -> T:
        future = self.submit(job, *args, owner=limits.current_player())
        with _or_refusal():
            async with asyncio.timeout(self.longest_wait_s):
                return await asyncio.wrap_future(future)

    def run_from_thread(self, job: Callable[..., T], *args: object) -> T:
        return self.wait_for(self.submit(job, *args, owner=limits.current_player()))

    @outside_form()
    def wait_for(self, future: Future[T]) -> T:
        try:
            with _or_refusal(), _place() as has_place:
                return future.result(self.longest_wait_s if has_place else WAIT_WITHOUT_PLACE_S)
        finally:
            future.cancel()

    def submit(self, job: Callable[..., T], *args: object, owner: str = "") -> Future[T]:
        future: Future[T] = Future()
        with self._lock:
            if self._is_closed:
                raise CancelledError
            limits.SOLVER_QUEUE.check(self.queued + 1)
            if len(self._children) <= min(self.queued, self._size - 1):
                child = processes.Child(partial(processes.serve_as_solver, self.niceness))
                self._children.append(child)
                threading.Thread(target=self._feed, args=[child], daemon=True).start()
            turn = list(self._owners.values()).count(owner) if owner else 0
            self._owners[future] = owner
            future.add_done_callback(self._owners.pop)
            self._queue.put((turn, next(self._numbers), future, job, args))
        return future

    def close(self, grace_s: float = 0) -> None:
        """Drops the waiting jobs, and gives the running ones that long."""
        with self._lock:
            self._is_closed = True
        futures.wait([each for each in list(self._owners) if not each.cancel()], grace_s)
        for child in self._children:
            child.close()

    def _feed(self, child: processes.Child) -> None:
        while True:
            self._run_in(child, *self._queue.get()[2:])

    def _run_in(
        self, child: processes.Child, future: Future[T], job: Callable[..., T], args: Any
    ) -> None:
        if not future.set_running_or_notify_cancel():
            return
        try:
            try:
                future.set_result(child.call(self._stuck_s, job, *args))
            except processes.ProcessLost:
                if not self._is_closed:
                    logger.warning("A solver process died or was stuck, and is replaced.")
                future.set_result(child.call(self._stuck_s, job, *args))
        except Exception as error:
            future.set_exception(error)


@contextmanager
def _or_refusal() -> Iterator[None]:
    try:
        yield
    except (TimeoutError, processes.ProcessLost) as error:
        raise limits.OverLimit(limits.SOLVER_QUEUE) from error


@contextmanager
def _place() -> Iterator[bool]:
    """Whether this thread may wait for long. A job has a thread of its own, and needs no place."""
    # What follows a form's commit is still in a page's thread, though it has only an address.
    if not (player := limits.current_player() or limits.address.get()):
        yield True
        return
    with _places_lock:
        if has_place := player not in _in_place and len(_in_place) < PLACES:
            _in_place.add(player)
    try:
        yield has_place
    finally:
        if has_place:
            _in_place.remove(player)


# By how long their jobs take, so that a hint never waits behind a par.
pool = SolverPool(2, stuck_s=5)
rating_pool = SolverPool(1, stuck_s=5, niceness=5)
coach_pool = SolverPool(1, stuck_s=300, niceness=10)
slow_pool = SolverPool(1, stuck_s=300, niceness=10)
POOLS = (pool, rating_pool, coach_pool, slow_pool)
metrics.SOLVER_QUEUE.set_function(lambda: sum(each.queued for each in POOLS))
for each in POOLS:
    atexit.register(each.close)  # Or multiprocessing would wait for their processes.


async def hint(history: History) -> Hint:
    """May raise TooHard."""
    await asyncio.to_thread(limits.SOLVER_JOBS.spend)
    # Most games can still be won, and then the past need not travel to the other process.
    advice = await pool.run(hint_for, [history.now])
    return advice if advice.move else await pool.run(hint_for, list(history.backwards()))


def winnable_deal(level: Level) -> Deal:
    """Waits for the pool, so call it from a thread."""
    limits.SOLVER_JOBS.spend()
    return rating_pool.run_from_thread(shuffled_to, level)


async def would_lose(before: Position, after: Position) -> bool:
    """Whether a move loses the game. False in a game that is lost already, or too hard."""
    removed = len(after.discard) - len(before.discard)
    if after.is_won or (removed < 2 and (removed or before.recycles_left is None)):
        return False  # A king hinders nothing, and nor does a turn while the stock comes round.
    await asyncio.to_thread(limits.SOLVER_JOBS.spend)
    return await pool.run(throws_away_the_win, before, after)
