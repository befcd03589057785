"""A player's wins, and the days in a row that were won before they closed."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from django.db.models import QuerySet

from leaderboard.dailies import attempts, days
from leaderboard.models import EXTRAS, Attempt, Standing, Win
from players.models import Player


class Habit(NamedTuple):
    """How a player keeps up with the daily."""

    won: set[date]  # The days won before they closed, whether or not the win is ranked.
    streak: int
    days_played: int
    today: str  # The standing of today's attempt, if there is one.

    @property
    def has_played_today(self) -> bool:
        return self.today not in ("", Standing.PLAYING)


def habit_of(player: Player | None) -> Habit:
    """One query, since the masthead of every page asks."""
    rows = Attempt.objects.history_of(player.pk) if player else []
    won = {day for day, _, won_at in rows if won_at and not days.had_closed(day, won_at)}
    played = {day: standing for day, standing, _ in rows if standing not in EXTRAS}
    return Habit(won, current(player, won), len(played), played.get(days.today(), ""))


def wins_among(attempts: QuerySet[Attempt]) -> list[Win]:
    won = attempts.filter(finished_at__isnull=False)
    return list(map(Win._make, won.values_list(*Win._fields)))


def in_time(wins: Iterable[Win]) -> set[date]:
    return {win.daily_id for win in wins if not days.had_closed(win.daily_id, win.finished_at)}


def current(player: Player | None, won: set[date]) -> int:
    """The current streak. A day that the player can still win doesn't break it."""
    today = days.today()
    if length := up_to(today, won) or up_to(today - days.ONE_DAY, won):
        return length
    at_stake = up_to(today - 2 * days.ONE_DAY, won)
    return at_stake if at_stake and attempts.carried_over(player) else 0


def up_to(day: date, won: set[date]) -> int:
    """The streak that ends with this day."""
    length = 0
    while day - length * days.ONE_DAY in won:
        length += 1
    return length


def longest(won: set[date]) -> int:
    lengths: dict[date, int] = {}
    for day in sorted(won):
        lengths[day] = lengths.get(day - days.ONE_DAY, 0) + 1
    return max(lengths.values(), default=0)
