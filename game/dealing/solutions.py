"""Par: each deal's shortest win, worked out in the background and stored once."""

import threading
from concurrent.futures import CancelledError
from contextlib import suppress

from django.db import connection

from game.dealing import solver_pools
from game.engine.deal import Deal
from game.models import Solution
from game.solver.solution import best_line
from realtime import limits
from storage.threads import UNAVAILABLE

_under_way: set[str] = set()
_lock = threading.Lock()


def stored(deal: str) -> Solution | None:
    return Solution.objects.filter(deal=deal).first()


def request(deal: str) -> Solution | None:
    """Never waits: None means that it is on its way, and to ask again."""
    if solution := stored(deal):
        return solution
    with _lock:
        if deal not in _under_way:
            limits.PAR_QUEUE.check(len(_under_way) + 1)
            limits.SOLVER_JOBS.spend()
            _under_way.add(deal)
            threading.Thread(target=_solve_in_background, args=[deal], daemon=True).start()
    return None


def solve(deal: str) -> None:
    """Waits for the slow pool."""
    if not stored(deal):
        connection.close()  # The wait may be long, and connections are few.
        line, is_shortest = solver_pools.slow_pool.run_from_thread(best_line, Deal.parse(deal))
        fields = {
            "line": " ".join(map(str, line)),
            "par": len(line) if line and is_shortest else None,
        }
        Solution.objects.get_or_create(deal=deal, defaults=fields)


def _solve_in_background(deal: str) -> None:
    try:
        # Whoever wants it is still asking, and so starts it again.
        with suppress(CancelledError, limits.OverLimit, *UNAVAILABLE):
            solve(deal)
    finally:
        _under_way.discard(deal)
        connection.close()
