"""How one result compares with the rest of its day."""

from typing import NamedTuple

from django.db.models import Count, F, Q
from django.db.models.functions import Least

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


def spread_around(attempt: Attempt) -> Spread | None:
    others = Attempt.objects.filter(IS_RANKED, daily=attempt.daily_id).exclude(pk=attempt.pk)
    binned = others.values_list(Least(F("ms") / BIN_MS, BINS - 1))
    rows = list(binned.annotate(all=Count("pk"), slower=Count("pk", filter=Q(ms__gt=attempt.ms))))
    if not rows:
        return None
    counts, own = {number: count for number, count, _ in rows}, min(attempt.ms // BIN_MS, BINS - 1)
    faster_than = 100 * sum(slower for *_, slower in rows) // sum(counts.values())
    counts[own] = counts.get(own, 0) + 1
    tallest = max(counts.values())
    bars = [Bar(x, HEIGHT - max(2, HEIGHT * n // tallest), x == own) for x, n in counts.items()]
    return Spread(faster_than, bars)
