"""Lays out My page's chart of a player's daily times against the computers'.

Places are percentages of the chart's width and height, so that its text keeps its size.
"""

from collections.abc import Mapping
from datetime import date
from math import ceil, log
from typing import NamedTuple

from game.computers import Times
from game.dealing import solutions
from leaderboard.dailies import days
from leaderboard.models import RESULTS
from players.models import Player

MOST_DAYS = 42
# Each about twice the last. So are the computers' steps even, and a fast player's times apart.
_TICKS_MS = [1000 * s for s in (1, 2, 4, 8, 15, 30, 60, 120, 240, 480, 900, 1800, 3600)]


class Column(NamedTuple):
    day: date
    ms: int
    computer_ms: int
    is_off_scale: bool
    x: str
    y: str
    computer_y: str
    slowest_y: str
    fastest_y: str


class Chart(NamedTuple):
    columns: list[Column]
    times: list[tuple[int, str]]  # The scale's, each with its place.
    dates: list[tuple[date, str]]
    weeks: int

    @property
    def slowest(self) -> Column:
        return max(self.columns, key=lambda each: each.ms)


def chart_of(player: Player, computer: int) -> Chart | None:
    """Of the ranked wins in the last weeks, if there are any."""
    today = days.today()
    wins = player.attempts.filter(standing__in=RESULTS, daily__gt=today - MOST_DAYS * days.ONE_DAY)
    rows = list(wins.values_list("daily", "ms", "daily__deal"))
    times = solutions.times_by_deal({deal for _day, _ms, deal in rows})
    timed = {day: (ms, times[deal]) for day, ms, deal in rows if deal in times}
    return laid_out(timed, computer, today) if timed else None


def laid_out(wins: Mapping[date, tuple[int, Times]], computer: int, today: date) -> Chart:
    weeks = ceil(((today - min(wins)).days + 1) / 7)
    length = 7 * weeks
    # One game that was left for hours must not flatten the others.
    reach = [ms for ms, times in wins.values() if ms <= 3 * max(times)]
    reach += [ms for _ms, times in wins.values() for ms in times]
    low = max((tick for tick in _TICKS_MS[:-1] if tick <= min(reach)), default=_TICKS_MS[0])
    high = min((tick for tick in _TICKS_MS[1:] if tick >= max(reach)), default=_TICKS_MS[-1])

    def x(day: date) -> str:
        return f"{1 - ((today - day).days + 0.5) / length:.1%}"

    def y(ms: int) -> str:
        return f"{log(high / min(max(ms, low), high)) / log(high / low):.1%}"

    def column(day: date, ms: int, times: Times) -> Column:
        rival = times.of(computer)
        return Column(day, ms, rival, ms > high, x(day), *map(y, (ms, rival, times[0], times[-1])))

    labelled = (today - back * days.ONE_DAY for back in (length - 1, length // 2, 0))
    return Chart(
        [column(day, *wins[day]) for day in sorted(wins)],
        [(tick, y(tick)) for tick in _TICKS_MS if low <= tick <= high],
        [(day, x(day)) for day in labelled],
        weeks,
    )
