"""A player's wins, the days in a row that were won before they closed, and days off."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from django.db.models import QuerySet

from leaderboard.dailies import days
from leaderboard.models import EXTRAS, Attempt, Standing, Win
from players.models import Player

DAYS_TO_EARN = 7
MOST_HELD = 2


class Run(NamedTuple):
    """What a player's won days have come to by some day."""

    length: int
    longest: int
    held: int  # Days off in hand.
    earned_on: set[date]
    days_off: set[date]  # The missed days that used one, even if the streak broke afterwards.


class Habit(NamedTuple):
    """How a player keeps up with the daily."""

    won: set[date]  # The days won before they closed, whether or not the win is ranked.
    run: Run
    days_played: int
    today: str  # The standing of today's attempt, if there is one.

    @property
    def streak(self) -> int:
        return self.run.length

    @property
    def has_played_today(self) -> bool:
        return self.today not in ("", Standing.PLAYING)

    @property
    def was_just_saved(self) -> bool:
        """Whether the streak lives because yesterday was a day off."""
        return bool(self.streak) and days.today() - days.ONE_DAY in self.run.days_off


def fold(won: set[date], through: date) -> Run:
    """The one statement of the rule. Every day up to `through` that isn't in `won` was missed."""
    length = longest = held = 0
    earned_on, days_off = set(), set()
    for day in sorted(each for each in won if each <= through):
        length += 1
        longest = max(longest, length)
        if length % DAYS_TO_EARN == 0 and held < MOST_HELD:
            held += 1
            earned_on.add(day)
        after = day + days.ONE_DAY
        while length and after <= through and after not in won:
            if held:
                held -= 1
                days_off.add(after)
            else:
                length = 0
            after += days.ONE_DAY
    return Run(length, longest, held, earned_on, days_off)


def longest(won: set[date]) -> int:
    return fold(won, max(won)).longest if won else 0


def habit_of(player: Player | None) -> Habit:
    """One query, since the masthead of every page asks."""
    rows = Attempt.objects.history_of(player.pk) if player else []
    won = {day for day, _, won_at in rows if won_at and not days.had_closed(day, won_at)}
    played = {day: standing for day, standing, _ in rows if standing not in EXTRAS}
    today = days.today()
    yesterday = today - days.ONE_DAY
    # Nobody can begin a day after its midnight, but one that was begun can still be won.
    is_pending = yesterday in played and yesterday not in won and not days.is_closed(yesterday)
    return Habit(won, _so_far(won, today, is_pending), len(played), played.get(today, ""))


def _so_far(won: set[date], today: date, is_yesterday_pending: bool) -> Run:
    """A day that the player can still win isn't missed yet."""
    yesterday = today - days.ONE_DAY
    if today not in won:
        return fold(won, yesterday - days.ONE_DAY if is_yesterday_pending else yesterday)
    run = fold(won, today)
    if is_yesterday_pending and yesterday in run.days_off:  # It is covered, but not yet paid for.
        return run._replace(held=min(run.held + 1, MOST_HELD), days_off=run.days_off - {yesterday})
    return run


def wins_among(attempts: QuerySet[Attempt]) -> list[Win]:
    won = attempts.filter(finished_at__isnull=False)
    return list(map(Win._make, won.values_list(*Win._fields)))


def in_time(wins: Iterable[Win]) -> set[date]:
    return {win.daily_id for win in wins if not days.had_closed(win.daily_id, win.finished_at)}
