"""A player's wins, and the days in a row that were won before they closed."""

from collections.abc import Iterable
from datetime import date

from django.db.models import QuerySet

from leaderboard.dailies import days
from leaderboard.models import Attempt, Win
from players.models import Player


def wins_among(attempts: QuerySet[Attempt]) -> list[Win]:
    won = attempts.filter(finished_at__isnull=False)
    return list(map(Win._make, won.values_list(*Win._fields)))


def days_won(player: Player | None) -> set[date]:
    """In time, but whatever the result's place on the list."""
    return in_time(Attempt.objects.wins_of(player.pk)) if player else set()


def in_time(wins: Iterable[Win]) -> set[date]:
    return {win.daily_id for win in wins if win.finished_at < days.closes_at(win.daily_id)}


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
