"""The pyramid's shape. A set of places is a bit mask: bit 0 is the apex, bit 27 bottom right."""

from functools import cache

ROWS = tuple(range(row * (row + 1) // 2, (row + 1) * (row + 2) // 2) for row in range(7))
PLACES = range(ROWS[-1].stop)
FULL = (1 << len(PLACES)) - 1

ROW_OF = tuple(number for number, row in enumerate(ROWS) for _ in row)
COVERED_BY = tuple(
    0 if row is ROWS[-1] else 0b11 << (place + len(row)) for row in ROWS for place in row
)


@cache  # Only 1,430 shapes can arise.
def open_places(left: int) -> tuple[int, ...]:
    """The places among those left that no card covers."""
    return tuple(place for place in PLACES if left >> place & 1 and not left & COVERED_BY[place])


def without(left: int, slots: tuple[int, ...]) -> int:
    """Passes over stock and waste, whose slots are negative."""
    for slot in slots:
        if slot >= 0:
            left ^= 1 << slot
    return left


def opened_by(left: int, slots: tuple[int, ...]) -> set[int]:
    return set(open_places(without(left, slots))) - set(open_places(left))


def _covers(place: int, other: int) -> bool:
    """Whether `place` must be cleared before `other` can open."""
    depth = ROW_OF[place] - ROW_OF[other]
    across = (place - ROWS[ROW_OF[place]].start) - (other - ROWS[ROW_OF[other]].start)
    return 0 <= across <= depth


# For each place, those that can be open at the same time as it.
CAN_MEET = tuple(
    sum(1 << other for other in PLACES if not (_covers(place, other) or _covers(other, place)))
    for place in PLACES
)

# For each place, all those that must be cleared before it can open.
BLOCKED_BY = tuple(
    sum(1 << other for other in PLACES if other != place and _covers(other, place))
    for place in PLACES
)
