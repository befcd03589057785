"""The verdict as a matching, which is quick enough to ask for thousands of arrangements.

A card that goes with a spare one hinders nothing. So a pyramid can be cleared exactly when the
cards that the stock has too few partners for can be paired with each other, and no pairs wait for
each other in a circle.
"""

from collections.abc import Sequence
from typing import TypeAlias

from game.engine.cards import PAIR_TOTAL
from game.engine.pyramid import BLOCKED_BY, CAN_MEET

LOW_VALUES = range(1, PAIR_TOTAL // 2 + 1)

# How many pairs must be made, between the places of a value and those of its partner.
Shortage: TypeAlias = tuple[int, int, int]
# Each pair's two places, and the places that must be cleared first.
Pairing: TypeAlias = tuple[tuple[int, int], ...]


def shortages(places_of: Sequence[int], spare: Sequence[int]) -> list[Shortage]:
    """Takes, by value, a mask of the pyramid's places and a count of the spare cards."""
    found = []
    for low in LOW_VALUES:
        lows, highs = places_of[low], places_of[PAIR_TOTAL - low]
        # Cards leave in pairs, so the high ones are short by just as many.
        if (count := lows.bit_count() - spare[PAIR_TOTAL - low]) > 0:
            found.append((count, lows, highs))
    return sorted(found, reverse=True)


def find_pairing(wanted: Sequence[Shortage], made: Pairing = ()) -> Pairing | None:
    """None if the game is lost."""
    if not wanted:
        return made
    (count, lows, highs), *others = wanted
    if count <= 0:
        return find_pairing(others, made)
    while lows.bit_count() >= count:
        low = lows.bit_length() - 1
        lows ^= 1 << low
        partners = highs & CAN_MEET[low]
        while partners:
            high = partners.bit_length() - 1
            partners ^= 1 << high
            pair, blockers = 1 << low | 1 << high, BLOCKED_BY[low] | BLOCKED_BY[high]
            if not _waits_for(pair, blockers, made):
                rest = [(count - 1, lows, highs ^ 1 << high), *others] if count > 1 else others
                if (found := find_pairing(rest, (*made, (pair, blockers)))) is not None:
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
    broken = sum(bool(pair & places) for pair, _ in pairing)
    return broken < places.bit_count()


def _waits_for(pair: int, blockers: int, made: Pairing) -> bool:
    """Whether the pair, by way of the others, would have to go before itself."""
    known = 0
    while blockers != known:
        known = blockers
        for other, its_blockers in made:
            if other & blockers:
                blockers |= its_blockers
    return bool(pair & blockers)
