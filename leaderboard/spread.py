"""How one result compares with the rest of its day."""

from collections import Counter
from typing import NamedTuple

from leaderboard.bands import Bands, start_of
from leaderboard.models import IS_RANKED, Attempt

BIN_MS = 30_000
BINS = 20  # The last holds everything slower.
HEIGHT = 30


class Bar(NamedTuple):
    x: int
    y: int
    is_own: bool


class Spread(NamedTuple):
    faster_than: int  # Per cent of the others.
    bars: list[Bar]


def spread_around(attempt: Attempt, bands: Bands) -> Spread | None:
    """The bands are those of its day, by time."""
    others = bands.total - attempt.is_counted
    if others < 1:
        return None
    own = min(attempt.ms // BIN_MS, BINS - 1)
    counts = Counter({own: int(not attempt.is_counted)})
    for start, count in bands.counts.items():
        counts[min(start // BIN_MS, BINS - 1)] += count
    as_fast = (start_of("ms", attempt.ms), attempt.ms)
    in_band = Attempt.objects.filter(IS_RANKED, daily=attempt.daily_id, ms__range=as_fast).count()
    slower = max(0, bands.total - bands.before(attempt.ms) - in_band)
    tallest = max(1, *counts.values())
    bars = [
        Bar(x, HEIGHT - max(2, HEIGHT * n // tallest), x == own) for x, n in counts.items() if n
    ]
    return Spread(100 * slower // others, bars)
