"""Whether a move would lose a game, and whether one that has ended could ever have been won."""

import asyncio
from functools import lru_cache

from game.dealing import solutions, solver_pools
from game.engine.deal import Deal
from game.engine.position import Position
from game.models import Game, Outcome
from game.solver.verdict import can_win
from realtime import limits


async def would_lose(before: Position, after: Position) -> bool:
    """False in a game that is lost already."""
    if after.is_won or len(after.discard) - len(before.discard) < 2:
        return False  # A king hinders nothing, and the stock comes round.
    await asyncio.to_thread(limits.SOLVER_JOBS.spend)
    pool = solver_pools.pool
    return not await pool.run(can_win, after) and await pool.run(can_win, before)


def was_hopeless(game: Game) -> bool | None:
    """None if the solver is too busy to say. May wait for it, so call it from a thread."""
    if game.outcome == Outcome.WON or game.against_the_clock:  # A ranked deal can always be won.
        return False
    if solution := solutions.stored(game.deal):
        return not solution.line
    try:
        return not _can_be_won(game.deal)
    except limits.OverLimit:
        return None


@lru_cache(maxsize=256)
def _can_be_won(deal: str) -> bool:
    limits.SOLVER_JOBS.spend()
    return solver_pools.pool.run_from_thread(can_win, Position.dealt(Deal.parse(deal)))
