"""A player's wins, the days in a row that were won before they closed, and days off."""

from collections.abc import Collection, Iterable
from datetime import UTC, date, timedelta
from typing import NamedTuple

from django.db.models import QuerySet

from leaderboard.dailies import days
from leaderboard.models import EXTRAS, Attempt, PastDays, Standing, Win
from players.models import Player
from storage import sql

DAYS_TO_EARN = 7
MOST_HELD = 2
# `PastDays` stays this far behind today, and is moved on when a day twice as old is left.
LEFT_OPEN = timedelta(days=7)


class Past(NamedTuple):
    """A player's `PastDays`."""

    through: date = date.min
    length: int = 0
    longest: int = 0
    held: int = 0
    played: int = 0


_NO_PAST = Past()


class Run(NamedTuple):
    """What a player's won days have come to by some day."""

    length: int
    longest: int
    held: int  # Days off in hand.
    earned_on: set[date]
    days_off: set[date]  # The missed days that used one, even if the streak broke afterwards.


class Habit(NamedTuple):
    """How a player keeps up with the daily. Its sets hold only the days after `past`."""

    past: Past
    won: set[date]  # The days won before they closed, whether or not the win is ranked.
    run: Run
    days_played: int
    today: str  # The standing of today's attempt, if there is one.

    @property
    def streak(self) -> int:
        return self.run.length

    @property
    def has_won(self) -> bool:
        return bool(self.won or self.past.longest)

    def streak_on(self, day: date) -> int:
        return fold(self.won, day, self.past).length

    @property
    def has_played_today(self) -> bool:
        return self.today not in ("", Standing.PLAYING)

    @property
    def was_just_saved(self) -> bool:
        """Whether the streak lives because yesterday was a day off."""
        return bool(self.streak) and days.today() - days.ONE_DAY in self.run.days_off


def fold(won: set[date], through: date, past: Past = _NO_PAST) -> Run:
    """The one statement of the rule. Every day up to `through` that isn't in `won` was missed."""
    length, longest, held = past.length, past.longest, past.held
    earned_on, days_off = set(), set()
    for day in [past.through, *sorted(each for each in won if past.through < each <= through)]:
        if day > past.through:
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


def habit_of(player: Player | None, since: date = date.max) -> Habit:
    """One short query, since the masthead of every page asks.

    Its sets are whole from the day before yesterday, or from the day before `since`.
    """
    today = days.today()
    yesterday = today - days.ONE_DAY
    before = min(since, yesterday) - days.ONE_DAY
    found = _histories([player.pk], before) if player else {}
    past, won, played = next(iter(found.values()), _History(_NO_PAST, set(), {}))
    # Nobody can begin a day after its midnight, but one that was begun can still be won.
    is_pending = yesterday in played and yesterday not in won and not days.is_closed(yesterday)
    run = _so_far(past, won, today, is_pending)
    return Habit(past, won, run, past.played + len(played), played.get(today, ""))


def sum_up(player_ids: Collection[int]) -> None:
    """Moves on the `PastDays` of those who are due, about once a week. Needs their locks."""
    through, rows = days.today() - LEFT_OPEN, []
    for player_id, (past, won, played) in _histories(player_ids, through).items():
        if min([*won, *played], default=through) <= through - LEFT_OPEN:
            run, count = fold(won, through, past), sum(day <= through for day in played)
            summed = Past(through, run.length, run.longest, run.held, past.played + count)
            rows.append((player_id, *summed))
    if rows:
        changes = ", ".join(f"{each} = excluded.{each}" for each in Past._fields)
        on_conflict = f"ON CONFLICT (player_id) DO UPDATE SET {changes}"
        sql.insert_rows("leaderboard_pastdays", ("player_id", *Past._fields), rows, on_conflict)


def sum_up_anew(player_ids: Collection[int]) -> None:
    """After a change to attempts at closed days. Needs the players' locks."""
    PastDays.objects.filter(player__in=player_ids).delete()
    sum_up(player_ids)


class _History(NamedTuple):
    past: Past
    won: set[date]
    played: dict[date, str]  # The standing of each day's attempt.


def _histories(player_ids: Collection[int], before: date) -> dict[int, _History]:
    """Each player's `PastDays`, if it ends before that day, and what they have played since."""
    if not player_ids:
        return {}
    statement = f"""
        SELECT p.id, daily_id, standing, finished_at, {", ".join(Past._fields)}
        FROM players_player p
        LEFT JOIN leaderboard_pastdays past ON past.player_id = p.id AND through < %s
        LEFT JOIN leaderboard_attempt a ON a.player_id = p.id AND daily_id > COALESCE(through, %s)
        WHERE p.id IN ({", ".join(["%s"] * len(player_ids))})
    """
    found: dict[int, _History] = {}
    for pk, day, standing, won_at, *past in sql.fetch(statement, before, date.min, *player_ids):
        if pk not in found:
            found[pk] = _History(Past(*past) if past[0] else _NO_PAST, set(), {})
        if won_at and not days.had_closed(day, won_at.replace(tzinfo=UTC)):
            found[pk].won.add(day)
        if day and standing not in EXTRAS:
            found[pk].played[day] = standing
    return found


def _so_far(past: Past, won: set[date], today: date, is_yesterday_pending: bool) -> Run:
    """A day that the player can still win isn't missed yet."""
    yesterday = today - days.ONE_DAY
    if today not in won:
        return fold(won, yesterday - days.ONE_DAY if is_yesterday_pending else yesterday, past)
    run = fold(won, today, past)
    if is_yesterday_pending and yesterday in run.days_off:  # It is covered, but not yet paid for.
        return run._replace(held=min(run.held + 1, MOST_HELD), days_off=run.days_off - {yesterday})
    return run


def wins_among(attempts: QuerySet[Attempt]) -> list[Win]:
    won = attempts.filter(finished_at__isnull=False)
    return list(map(Win._make, won.values_list(*Win._fields)))


def in_time(wins: Iterable[Win]) -> set[date]:
    return {win.daily_id for win in wins if not days.had_closed(win.daily_id, win.finished_at)}
