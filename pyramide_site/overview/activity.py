"""Players, games, dailies and races by day. A closed day is counted once, and the rest on sight."""

from bisect import bisect_left
from datetime import date, datetime
from typing import Any

from django.db.models import Count, Q, QuerySet

from game.models import Game, Outcome
from leaderboard.dailies import days
from leaderboard.dailies.attempts import RANKED_MODE
from pyramide_site.models import DayCount
from races.models import Race
from storage.jobs import Task

DAYS_SHOWN = 30
# Ids follow time only roughly: a race's games are stored before they begin, and commits overlap.
ID_SLACK = 2000


def recent() -> list[DayCount]:
    """The oldest first, and today last."""
    shown = _days_shown()
    stored = DayCount.objects.in_bulk(list(filter(days.is_closed, shown)))
    return [stored.get(day) or count(day) for day in shown]


def count(day: date) -> DayCount:
    games = _begun_on(day, Game.objects.all(), "created_at").exclude(outcome=Outcome.SOLVED)
    totals = games.aggregate(
        players=Count("player", distinct=True),
        games=Count("pk"),
        dailies=Count("pk", filter=Q(mode=RANKED_MODE)),
    )
    return DayCount(day, races=_begun_on(day, Race.objects.all(), "starts_at").count(), **totals)


class CountDays(Task):
    name = "count-days"
    needs_steady_clock = True

    def due(self) -> list[str]:
        # Where nobody has played yet, there is nothing to count.
        first = Game.objects.order_by("pk").values_list("created_at", flat=True).first()
        has_history = first is not None and first < days.opens_at(days.today())
        return [""] if (has_history and _uncounted()) or _premature().exists() else []

    def work(self, argument: str) -> list[DayCount]:
        return list(map(count, _uncounted()))

    def store(self, argument: str, result: list[DayCount]) -> None:
        DayCount.objects.bulk_create(result, ignore_conflicts=True)
        _premature().delete()


def _days_shown() -> list[date]:
    today = days.today()
    return [today - ago * days.ONE_DAY for ago in reversed(range(DAYS_SHOWN))]


def _premature() -> QuerySet[DayCount]:
    """Counted by a clock that was ahead."""
    return DayCount.objects.filter(day__gt=days.last_closed())


def _uncounted() -> list[date]:
    closed = list(filter(days.is_closed, _days_shown()))
    stored = DayCount.objects.in_bulk(closed)
    return [day for day in closed if day not in stored]


def _begun_on(day: date, rows: QuerySet[Any], column: str) -> QuerySet[Any]:
    """Narrows by id first, since an index on the time would cost every new game a write."""
    start, end = days.opens_at(day), days.opens_at(day + days.ONE_DAY)
    first, last = (_id_near(moment, rows, column) for moment in (start, end))
    near = rows.filter(pk__range=(first - 2 * ID_SLACK, last + ID_SLACK))
    return near.filter(**{f"{column}__gte": start, f"{column}__lt": end})


def _id_near(moment: datetime, rows: QuerySet[Any], column: str) -> int:
    """By binary search, the first multiple of `ID_SLACK` from which rows began at or after it."""
    in_order = rows.order_by("pk")
    ids = range(0, in_order.values_list("pk", flat=True).last() or 0, ID_SLACK)

    def began_at(pk: int) -> datetime:
        return in_order.filter(pk__gte=pk).values_list(column, flat=True).first() or moment

    return bisect_left(ids, moment, key=began_at) * ID_SLACK
