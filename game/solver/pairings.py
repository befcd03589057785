"""The verdict as a matching, which is quick enough to ask for thousands of arrangements.

A card that goes with a spare one hinders nothing. So a pyramid can be cleared exactly when the
cards that the stock has too few partners for can be paired with each other, and no pairs wait for
each other in a circle.
"""

from collections.abc import Sequence
from typing import TypeAlias

from game.engine.cards import PAIR_TOTAL
from game.engine.pyramid import BLOCKED_BY, CAN_MEET, PLACES

LOW_VALUES = range(1, PAIR_TOTAL // 2 + 1)

# How many pairs must be made, between the places of a value and those of its partner.
Shortage: TypeAlias = tuple[int, int, int]
Shortages: TypeAlias = tuple[Shortage, ...]
# Each pair's two places, and the places that must be cleared first.
Pairing: TypeAlias = tuple[tuple[int, int], ...]

# By the length of a mask: its last place, those that it can meet, and those that block it.
_LAST = {place + 1: (1 << place, CAN_MEET[place], BLOCKED_BY[place]) for place in PLACES}


def shortages(places_of: Sequence[int], spare: Sequence[int]) -> list[Shortage]:
    """Takes, by value, a mask of the pyramid's places and a count of the spare cards."""
    found = []
    for low in LOW_VALUES:
        lows, highs = places_of[low], places_of[PAIR_TOTAL - low]
        # Cards leave in pairs, so the high ones are short by just as many.
        if (count := lows.bit_count() - spare[PAIR_TOTAL - low]) > 0:
            found.append((count, lows, highs))
    found.sort(reverse=True)
    return found


def find_pairing(wanted: Sequence[Shortage]) -> Pairing | None:
    """None if the game is lost."""
    return _paired(wanted, 0, 0, 0, 0, (), 0)


def _paired(
    wanted: Sequence[Shortage],
    begun: int,
    count: int,
    lows: int,
    highs: int,
    made: Pairing,
    awaited: int,
) -> Pairing | None:
    """Makes `count` more pairs of these cards, and then those of the shortages not yet begun.

    `awaited` is all that blocks the pairs made, and only a pair among those can close a circle.
    """
    while count <= 0:
        if begun == len(wanted):
            return made
        count, lows, highs = wanted[begun]
        begun += 1
    while lows.bit_count() >= count:
        low, low_meets, low_blockers = _LAST[lows.bit_length()]
        lows ^= low
        partners = highs & low_meets
        while partners:
            high, _, high_blockers = _LAST[partners.bit_length()]
            partners ^= high
            pair, blockers = low | high, low_blockers | high_blockers
            if not (pair & awaited and _waits_for(pair, blockers, made)):
                longer, more = made + ((pair, blockers),), awaited | blockers  # noqa: RUF005
                if found := _paired(wanted, begun, count - 1, lows, highs ^ high, longer, more):
                    return found
    return None


def after_removal(wanted: Sequence[Shortage], places: int) -> list[Shortage]:
    """Of one card with a spare, or of a pair within the pyramid."""
    return [
        (count - bool(lows & places and highs & places), lows & ~places, highs & ~places)
        for count, lows, highs in wanted
    ]


def survives(pairing: Pairing, places: int) -> bool:
    """Whether this pairing still wins after that removal. Another may, even if it doesn't."""
    broken = 0
    for pair, _ in pairing:
        if pair & places:
            broken += 1
    return broken < places.bit_count()


def without_spare(wanted: Sequence[Shortage]) -> int:
    """The places whose cards can only go with another in the pyramid."""
    places = 0
    for count, lows, highs in wanted:
        if lows.bit_count() == count:
            places |= lows
        if highs.bit_count() == count:
            places |= highs
    return places


def _waits_for(pair: int, blockers: int, made: Pairing) -> bool:
    """Whether the pair, by way of the others, would have to go before itself."""
    known = 0
    while blockers != known:
        known = blockers
        for other, its_blockers in made:
            if other & blockers:
                if pair & its_blockers:
                    return True
                blockers |= its_blockers
    return False
