"""Which league a week's results lead to. Plain Python, so that simulations can use it."""

from collections.abc import Sequence

FIRST, TOP = 1, 8  # A league has its computer's number.
DAYS_NEEDED = 4


def best_beaten(ms: int, times_ms: Sequence[int]) -> int:
    """The number of the best computer that a win beats, or 0. `times_ms` has the weakest first."""
    return sum(ms < time_ms for time_ms in times_ms)


def league_after(league: int, days: Sequence[int]) -> int:
    """`days` has `best_beaten` for each daily that was played, and 0 for one that wasn't won."""
    if len(days) < DAYS_NEEDED:
        return league
    if max(days) < league:
        return max(league - 1, FIRST)
    on_enough_days = sorted(days)[-DAYS_NEEDED]
    return max(league, min(on_enough_days + 1, TOP))
