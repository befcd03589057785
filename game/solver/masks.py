"""Quick answers about sets of the pyramid's places, which the searches ask for at every step."""

from collections.abc import Sequence
from functools import lru_cache

from game.engine.pyramid import BLOCKED_BY, CAN_MEET, PLACES

_HALF = len(PLACES) // 2
_FIRST_HALF = (1 << _HALF) - 1
_CARDS = tuple((1 << place, CAN_MEET[place]) for place in PLACES)


def mask_of(places: Sequence[int]) -> int:
    return sum(1 << place for place in places)


@lru_cache(maxsize=8192)
def cards_in(mask: int) -> tuple[tuple[int, int], ...]:
    """From the last place to the first: its bit, and the places that it can meet."""
    cards = []
    while mask:
        cards.append(card := _CARDS[mask.bit_length() - 1])
        mask ^= card[0]
    return tuple(cards)


def behind(mask: int) -> int:
    """The places that can't open while all of these hold a card."""
    return _BEHIND_FIRST[mask & _FIRST_HALF] | _BEHIND_SECOND[mask >> _HALF]


def _table(places: range) -> list[int]:
    """`behind`, for every set of these places."""
    table, shapes = [0], dict[int, int]()  # Few differ, so equal ones share their memory.
    for place in places:
        own = mask_of([each for each in PLACES if BLOCKED_BY[each] >> place & 1])
        table += [shapes.setdefault(each | own, each | own) for each in table]
    return table


_BEHIND_FIRST, _BEHIND_SECOND = _table(PLACES[:_HALF]), _table(PLACES[_HALF:])
