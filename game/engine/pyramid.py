"""The pyramid's shape. A set of places is a bit mask: bit 0 is the apex, bit 27 bottom right."""

from functools import cache

ROWS = tuple(range(row * (row + 1) // 2, (row + 1) * (row + 2) // 2) for row in range(7))
PLACES = range(ROWS[-1].stop)
FULL = (1 << len(PLACES)) - 1

COVERED_BY = tuple(
    0 if row is ROWS[-1] else 0b11 << (place + len(row)) for row in ROWS for place in row
)


@cache  # Only 1,430 shapes can arise.
def open_places(left: int) -> tuple[int, ...]:
    """The places among those left that no card covers."""
    return tuple(place for place in PLACES if left >> place & 1 and not left & COVERED_BY[place])
