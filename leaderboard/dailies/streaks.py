"""A player's wins, and the days in a row that were won before they closed."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import NamedTuple

from django.db.models import QuerySet

from leaderboard.dailies import days
from leaderboard.models import Attempt
from players.models import Player


class Win(NamedTuple):
    """A won attempt as a plain tuple, which is read ten times as fast as a model."""

    id: int
    player_id: int
    daily_id: date
    standing: str
    finished_at: datetime
    ms: int
    moves: int
    hints: int
    undos: int
    is_counted: bool

    @property
    def is_clean(self) -> bool:
        return not self.hints and not self.undos


def wins_among(attempts: QuerySet[Attempt]) -> list[Win]:
    won = attempts.filter(finished_at__isnull=False)
    return list(map(Win._make, won.values_list(*Win._fields)))


def wins_of(player_id: int) -> list[Win]:
    return wins_among(Attempt.objects.filter(player=player_id))


def days_won(player: Player | None) -> set[date]:
    """In time, but whatever the result's place on the list."""
    return in_time(wins_of(player.pk)) if player else set()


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
