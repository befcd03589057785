"""Days in a row won before they closed."""

from datetime import date

from leaderboard import days
from leaderboard.models import Standing
from players.models import Player


def days_won(player: Player | None, *, in_public: bool = False) -> set[date]:
    """In time, but whatever the result's place on the list."""
    if player is None:
        return set()
    wins = player.attempts.exclude(finished_at=None)
    if in_public:
        wins = wins.exclude(standing__in=[Standing.HIDDEN, Standing.TOO_FAST])
    return {
        day
        for day, at in wins.values_list("daily", "finished_at")
        if at and at < days.closes_at(day)
    }


def current(won: set[date]) -> int:
    """A day that can still be won breaks nothing."""
    day, length = days.today(), 0
    while day in won or (not length and not days.is_closed(day)):
        length += day in won
        day -= days.ONE_DAY
    return length


def longest(won: set[date]) -> int:
    lengths: dict[date, int] = {}
    for day in sorted(won):
        lengths[day] = lengths.get(day - days.ONE_DAY, 0) + 1
    return max(lengths.values(), default=0)
