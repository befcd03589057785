"""Deals of a chosen level, kept ready, since finding one takes as long as a hundred hints."""

import threading
from collections import defaultdict, deque
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress

from game.dealing import solver_pools
from game.dealing.shuffling import shuffled_to
from game.engine.deal import Deal
from game.solver.difficulty import Level
from realtime import limits

KEPT_READY = 12

_coming: defaultdict[Level, deque[Future[Deal]]] = defaultdict(deque)
_awaited: set[Future[Deal]] = set()
_lock = threading.Lock()


def stock_up(level: Level) -> None:
    """Never waits."""
    with _lock, suppress(limits.OverLimit):
        _order(level, KEPT_READY)


def take(level: Level) -> Deal:
    """Only a few may wait, because each holds a thread that other players need."""
    limits.SOLVER_JOBS.spend()
    with _lock:
        coming = _order(level, KEPT_READY + 1)
        if not coming[0].done():
            limits.DEAL_QUEUE.check(len(_awaited) + 1)
            _awaited.add(coming[0])
        future = coming.popleft()
    try:
        return future.result()
    except BrokenProcessPool:
        return solver_pools.winnable_deal(level)
    finally:
        _awaited.discard(future)


def _order(level: Level, count: int) -> deque[Future[Deal]]:
    coming = _coming[level]
    while len(coming) < count:
        coming.append(solver_pools.rating_pool.submit(shuffled_to, level))
    return coming
