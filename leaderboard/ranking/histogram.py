"""How one result compares with the rest of its day."""

from itertools import pairwise
from typing import NamedTuple

from leaderboard.models import Attempt
from leaderboard.ranking.rank_counts import Bands, start_of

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
