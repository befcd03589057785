"""Deals of a chosen level, kept ready, since finding one takes as long as a hundred hints."""

import threading
from collections import defaultdict
from concurrent.futures import Future
from contextlib import suppress

from game.dealing.shuffling import shuffled_to
from game.dealing.solver_pools import rating_pool
from game.engine.deal import Deal
from game.solver.difficulty import Level
from realtime import limits

KEPT_READY = 12
RESERVE = 3  # The first of them are for races alone.

_coming: defaultdict[Level, list[Future[Deal]]] = defaultdict(list)
_waiting_players: set[str] = set()
_lock = threading.Lock()


def stock_up(level: Level) -> None:
    """Orders deals in the background, up to `KEPT_READY`."""
    with _lock, suppress(limits.OverLimit):
        _order(level, KEPT_READY)


def take(level: Level) -> Deal:
    """A deal for a race or tournament, ahead of free play. The room has its own rate limits."""
    with _lock:
        future = _order(level, KEPT_READY + 1).pop(0)
    return rating_pool.wait_for(future)


def take_spare(level: Level) -> Deal:
    """A deal for free play. A player has one place in the queue, however many tabs they use."""
    limits.SOLVER_JOBS.spend()
    player = limits.current_player()
    with _lock:
        coming = _order(level, KEPT_READY + 1)
        if player in _waiting_players:
            raise limits.OverLimit(limits.DEAL_QUEUE)
        if not coming[RESERVE].done():
            limits.DEAL_QUEUE.check(len(_waiting_players) + 1)
            _waiting_players.add(player)
        future = coming.pop(RESERVE)
    try:
        return rating_pool.wait_for(future)
    finally:
        _waiting_players.discard(player)


def _order(level: Level, count: int) -> list[Future[Deal]]:
    coming = _coming[level]
    while len(coming) < count:
        coming.append(rating_pool.submit(shuffled_to, level))
    return coming
