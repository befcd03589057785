"""Counts of a day's ranked results, by the second and by the move.

A rank is then the sum of some bands and a count within one, instead of a count of everyone ahead.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from itertools import accumulate, pairwise, product
from typing import NamedTuple

from django.db.models import F

from leaderboard.models import Attempt, Band, Standing, Win
from storage import sql

# Few take longer, but they spread over the whole day, so their bands are a minute wide.
_BY_THE_SECOND_MS = 600_000
# The same as `start_of`, for a query.
START_SQL = {
    "ms": f"{{0}} - {{0}} %% CASE WHEN {{0}} < {_BY_THE_SECOND_MS} THEN 1000 ELSE 60000 END",
    "moves": "{0}",
}
# By whether only clean wins are counted, and whether only confirmed ones.
_COLUMNS = {
    (False, False): "results",
    (True, False): "clean_results",
    (False, True): "confirmed_results",
    (True, True): "clean_confirmed_results",
}


def start_of(by: str, value: int) -> int:
    if by == "moves":
        return value
    return value - value % (1000 if value < _BY_THE_SECOND_MS else 60_000)


class Bands:
    """One day's bands, in one order."""

    def __init__(
        self, day: date, by: str, *, only_clean: bool = False, only_confirmed: bool = False
    ) -> None:
        self._by, column = by, _COLUMNS[only_clean, only_confirmed]
        self._starts, counts = Band.objects.counts(day, by, column)
        self._before = [0, *accumulate(counts)]
        self.total = self._before[-1]

    def before(self, value: int) -> int:
        """How many stand in earlier bands than this value's."""
        return self._before[bisect_left(self._starts, start_of(self._by, value))]

    def locate(self, position: int) -> tuple[int, int]:
        """The start of the band with the result at this position from 0, and its position there."""
        band = min(bisect_right(self._before, position), len(self._starts)) - 1
        return (self._starts[band], position - self._before[band]) if self._starts else (0, 0)


def follow(wins: Iterable[Win]) -> None:
    """Counts those that have become ranked, and uncounts those that no longer are.

    Needs a transaction in which their player is locked.
    """
    changed = [win for win in wins if win.is_counted != (win.standing == Standing.RANKED)]
    if not changed:
        return
    Attempt.objects.filter(pk__in=[win.id for win in changed]).update(is_counted=~F("is_counted"))
    _add([(win, -1 if win.is_counted else 1) for win in changed])
    if lessened := {win.daily_id for win in changed if win.is_counted}:
        # An empty one would still tell the time of a player who has deleted their data.
        Band.objects.filter(daily__in=lessened, results=0).delete()


def count_as_confirmed(wins: Iterable[Win]) -> None:
    """For those that have just become so. Needs the same lock."""
    if counted := [win for win in wins if win.is_counted]:
        before = [(win._replace(is_confirmed=False), -1) for win in counted]
        _add(before + [(win, 1) for win in counted])


def _add(changes: list[tuple[Win, int]]) -> None:
    bands: defaultdict[tuple[date, str, int], Counter[str]] = defaultdict(Counter)
    for (win, change), by in product(changes, START_SQL):
        for (only_clean, only_confirmed), column in _COLUMNS.items():
            if win.is_clean >= only_clean and win.is_confirmed >= only_confirmed:
                bands[win.daily_id, by, start_of(by, getattr(win, by))][column] += change
    columns = list(_COLUMNS.values())
    sums = ", ".join(f"{each} = leaderboard_band.{each} + excluded.{each}" for each in columns)
    # In one order everywhere, so that two wins can't deadlock.
    sql.insert_rows(
        "leaderboard_band",
        ("daily_id", "by", "start", *columns),
        [(*band, *(bands[band][each] for each in columns)) for band in sorted(bands)],
        f'ON CONFLICT (daily_id, "by", start) DO UPDATE SET {sums}',
    )


BIN_MS = 30_000
BINS = 20  # The last holds everything slower.
HEIGHT = 30


class Histogram(NamedTuple):
    faster_than: int  # Per cent of the others.
    # SVG paths.
    bars: str
    own_bar: str


def histogram_around(attempt: Attempt, bands: Bands) -> Histogram | None:
    """The bands are those of its day, by time."""
    others = bands.total - attempt.is_counted
    if others < 1:
        return None
    in_band = Attempt.objects.ranked_between(
        attempt.daily_id, start_of("ms", attempt.ms), attempt.ms
    )
    slower = max(0, bands.total - bands.before(attempt.ms) - in_band)
    edges = [*(bands.before(number * BIN_MS) for number in range(BINS)), bands.total]
    counts = [after - before for before, after in pairwise(edges)]
    own = min(attempt.ms // BIN_MS, BINS - 1)
    counts[own] += not attempt.is_counted
    tallest = max(counts)
    bars = {
        x: f"M{x} {HEIGHT}v-{max(2, HEIGHT * count // tallest)}h.85V{HEIGHT}z"
        for x, count in enumerate(counts)
        if count
    }
    own_bar = bars.pop(own, "")
    return Histogram(100 * slower // others, "".join(bars.values()), own_bar)
