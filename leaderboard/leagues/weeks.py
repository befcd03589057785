"""Works out players' leagues from their attempts. Only reads.

A week's league is the stored one, moved by every earlier week that isn't stored yet. So it is the
same before and after the closing job, and a last-hour win on Sunday's deal reaches Monday's week.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from game.computers import COMPUTERS, Computer, Times
from game.dealing import solutions
from leaderboard.dailies import days
from leaderboard.leagues import rule
from leaderboard.leagues.models import Rung
from leaderboard.models import EXTRAS, RESULTS, Standing, Win
from leaderboard.ranking.tallies import points_for
from players.models import Player
from storage import sql

WEEK = timedelta(weeks=1)


def monday_of(day: date) -> date:
    return days.Period.around(days.Span.WEEK, day).first


def first_open() -> date:
    """The Monday of the earliest week that can still change."""
    monday = monday_of(days.today())
    return monday if days.has_settled(monday - days.ONE_DAY) else monday - WEEK


class Played(NamedTuple):
    """A daily that was begun, whatever came of it."""

    day: date
    standing: str
    points: int  # 0 without a ranked win.
    best_beaten: int
    untimed_deal: str  # Of a ranked win that can't be judged yet.

    @property
    def is_running(self) -> bool:
        return self.standing == Standing.PLAYING and not days.is_closed(self.day)


class Progress(NamedTuple):
    """One player's week."""

    monday: date
    league: int
    played: tuple[Played, ...] = ()

    @property
    def dates(self) -> list[date]:
        return [self.monday + number * days.ONE_DAY for number in range(7)]

    @property
    def computer(self) -> Computer:
        return COMPUTERS[self.league]

    @property
    def beaten(self) -> list[date]:
        """The days on which the league's computer was beaten."""
        return [each.day for each in self.played if each.best_beaten >= self.league]

    @property
    def points(self) -> int:
        return sum(each.points for each in self.played)

    @property
    def leads_to(self) -> int:
        """Next week's league, if nothing more is played."""
        return rule.league_after(self.league, [each.best_beaten for each in self.played])

    @property
    def can_move_up(self) -> bool:
        """Whether there is a league above, and enough of the week left to reach it."""
        today = days.today()
        left = {day for day in self.dates if day >= today} - {each.day for each in self.played}
        left |= {each.day for each in self.played if each.is_running or each.untimed_deal}
        return self.league < rule.TOP and len(self.beaten) + len(left) >= rule.DAYS_NEEDED

    @property
    def is_on_table(self) -> bool:
        return any(each.standing == Standing.RANKED for each in self.played)


@dataclass
class Career:
    """A player's stored league, and the dailies that they have played since."""

    rung: Rung
    played: list[Played]
    has_rung: bool  # Or else `rung` isn't stored.

    def weeks(self) -> list[Progress]:
        """Those that were played and aren't stored, in order."""
        mondays = {monday_of(each.day) for each in self.played if each.day >= self.rung.since}
        found, league = [], self.rung.league
        for monday in sorted(mondays):
            found.append(Progress(monday, league, self._played_in(monday)))
            league = found[-1].leads_to
        return found

    def week(self, monday: date) -> Progress:
        rung, played = self.rung, self._played_in(monday)
        if monday < rung.since:  # Of the closed weeks, only the last one's league is kept.
            former = rung.former if monday + WEEK == rung.since else None
            return Progress(monday, former or rung.league, played)
        earlier = [each for each in self.weeks() if each.monday < monday]
        return Progress(monday, earlier[-1].leads_to if earlier else rung.league, played)

    def _played_in(self, monday: date) -> tuple[Played, ...]:
        return tuple(each for each in self.played if monday <= each.day < monday + WEEK)


def progress(player: Player | None, day: date) -> Progress:
    """The week around that day. One query, and none without a player."""
    monday = monday_of(day)
    if player is None:
        return Progress(monday, rule.FIRST)
    return careers_of([player.pk], monday)[player.pk].week(monday)


def careers_of(player_ids: Collection[int], also_from: date = date.max) -> dict[int, Career]:
    """Written out, since every win and every start screen asks."""
    if not player_ids:
        return {}
    # One statement, so that a week that is being stored is seen either before or after.
    statement = f"""
        SELECT p.id, league, since, former, checked, daily.deal,
            CASE WHEN standing = %s THEN (SELECT is_relaxed FROM game_game WHERE id = game_id) END,
            {", ".join(f"a.{column}" for column in Win._fields)}, {", ".join(Times._fields)}
        FROM players_player p
        LEFT JOIN leaderboard_rung r ON r.player_id = p.id
        LEFT JOIN leaderboard_attempt a ON a.player_id = p.id AND standing NOT IN (%s, %s)
            AND daily_id >= CASE WHEN since > %s THEN %s ELSE COALESCE(since, %s) END
        LEFT JOIN leaderboard_daily daily ON day = daily_id
        LEFT JOIN game_dealtimes times ON times.deal = daily.deal AND {solutions.DANISH_TIMES}
        WHERE p.id IN ({", ".join(["%s"] * len(player_ids))})
    """
    found = sql.fetch(
        statement, Standing.PLAYING, *EXTRAS, also_from, also_from, date.min, *player_ids
    )
    rungs = {
        pk: Rung(player_id=pk, league=league, since=since, former=former, checked=checked)
        for pk, league, since, former, checked in {row[:5] for row in found if row[1]}
    }
    end = 7 + len(Win._fields)
    attempts = [(row[5], row[6], Win(*row[7:end])) for row in found if row[5]]
    times = {row[5]: Times(*row[end:]) for row in found if row[end] is not None}
    played = defaultdict(list)
    for deal, runs_relaxed, each in attempts:
        standing = Standing.NO_CLOCK if runs_relaxed else each.standing  # It can beat nobody.
        is_won = each.standing in RESULTS
        best = rule.best_beaten(each.ms, times.get(deal, ())) if is_won else 0
        untimed = deal if is_won and deal not in times else ""
        day = Played(each.daily_id, standing, is_won * points_for(each), best, untimed)
        played[each.player_id].append(day)
    return {
        pk: Career(rungs.get(pk) or Rung(player_id=pk), sorted(played[pk]), pk in rungs)
        for pk in player_ids
    }
