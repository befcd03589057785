"""One player's own figures, calendar and chart."""

from calendar import Calendar
from datetime import date
from typing import NamedTuple

from django.db.models import Avg, Count, F, OuterRef, Q, Subquery

from game.models import Game, Outcome, Solution
from game.unranked import free_play
from game.unranked.guide import Guide
from leaderboard.dailies import attempts, days, streaks
from players.models import Player

CHART_DAYS = 42
CHART_HEIGHT = 60
RECENT_GAMES = 15
# The others may have begun halfway, so their times can't be compared.
_TIMED_MODES = (free_play.MODE, attempts.RANKED_MODE)
_MODES = (*_TIMED_MODES, free_play.CONTINUED_MODE, attempts.PRACTICE_MODE)


class Day(NamedTuple):
    date: date
    mark: str  # won, won-late, tried, missed, open or future


class Column(NamedTuple):
    x: int
    height: int
    day: date
    ms: int


def figures(player: Player) -> dict[str, object]:
    games = player.games.filter(free_play.HAS_MOVES).exclude(mode=Guide.name)
    timed = games.filter(outcome=Outcome.WON, mode__in=_TIMED_MODES)
    times = list(timed.order_by("ms").values_list("ms", flat=True))
    par = Subquery(Solution.objects.filter(deal=OuterRef("deal")).values("par"))
    return {
        **games.aggregate(played=Count("pk"), won=Count("pk", filter=Q(outcome=Outcome.WON))),
        **timed.aggregate(over_par=Avg(F("moves") - par)),
        "best_ms": times[0] if times else None,
        "median_ms": (times[len(times) // 2] + times[~(len(times) // 2)]) // 2 if times else None,
    }


def recent_games(player: Player) -> list[Game]:
    games = player.games.filter(free_play.HAS_MOVES, mode__in=_MODES)
    return list(games.select_related("attempt").order_by("-created_at")[:RECENT_GAMES])


def chart(player: Player) -> list[Column]:
    """The time of each daily won in the last weeks."""
    first = days.today() - (CHART_DAYS - 1) * days.ONE_DAY
    wins = player.attempts.filter(daily__gte=first, game__mode=attempts.RANKED_MODE)
    times = dict(wins.exclude(finished_at=None).order_by("-pk").values_list("daily", "ms"))
    slowest = max([1, *times.values()])
    return [
        Column((day - first).days, max(2, CHART_HEIGHT * ms // slowest), day, ms)
        for day, ms in sorted(times.items())
    ]


def month(player: Player | None, first: date) -> list[list[Day | None]]:
    """Weeks from Monday, with None for the days of the neighbouring months."""
    weeks = Calendar().monthdatescalendar(first.year, first.month)
    marks = dict.fromkeys(streaks.days_won(player), "won")
    if player:
        tried = player.attempts.filter(daily__gte=weeks[0][0], daily__lte=weeks[-1][-1])
        for day, finished_at in tried.order_by(F("finished_at").asc(nulls_last=True)).values_list(
            "daily", "finished_at"
        ):
            marks.setdefault(day, "won-late" if finished_at else "tried")
    return [
        [
            Day(day, marks.get(day) or _untouched(day)) if day.month == first.month else None
            for day in week
        ]
        for week in weeks
    ]


def _untouched(day: date) -> str:
    if day > days.today():
        return "future"
    return "missed" if days.is_closed(day) else "open"
