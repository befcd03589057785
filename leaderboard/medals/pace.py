"""The rule for a confirmed result. See docs/fairness.md.

A pace is the time for a move, since luck changes how many moves a game takes, but hardly how long
each takes. It is rounded up to a tenth of a second, so the figure shown is the one that applies.
"""

from collections.abc import Iterable
from fractions import Fraction
from math import ceil

from game.computers import Times

WINS_NEEDED = 3
WINS_CONSIDERED = 10  # The latest fresh ones. Among more, three lucky ones are easily found.
LEEWAY = Fraction(4, 3)
MOST_MOVES = 120  # Of a fresh win, which limits what idle draws can gain.
STEP_MS = 100


def needed_for(ms: int, moves: int) -> int:
    """The pace that fresh wins must have, to confirm this result."""
    return _rounded_up(LEEWAY * ms / moves)


def of_win(ms: int, moves: int) -> int:
    return _rounded_up(Fraction(ms, min(moves, MOST_MOVES)))


def wins_in_hand(ms: int, moves: int, paces: Iterable[int]) -> int:
    needed = needed_for(ms, moves)
    return sum(each <= needed for each in paces)


def needs_proof(ms: int, times: Times | None) -> bool:
    return times is None or ms < times.gold_ms


def is_confirmed(ms: int, moves: int, times: Times | None, paces: Iterable[int]) -> bool:
    """`paces` are those of the player's latest fresh wins."""
    return not needs_proof(ms, times) or wins_in_hand(ms, moves, paces) >= WINS_NEEDED


def _rounded_up(ms: Fraction) -> int:
    return ceil(ms / STEP_MS) * STEP_MS
