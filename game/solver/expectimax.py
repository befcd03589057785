"""The exact chance of winning without seeing a hidden card, once the stock has been seen.

The odds take play to be perfect after the choice. Here every later choice is blind too.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TypeAlias

from game.engine.cards import PAIR_TOTAL
from game.engine.pyramid import CAN_MEET, PLACES, open_places
from game.solver.knowledge import Knowledge
from game.solver.pairings import LOW_VALUES

MAX_STATES = 20_000  # Not a time limit, so that every machine gives up in the same places.
MAX_HIDDEN = 10  # Of the values that are short. With more, the search seldom fits in MAX_STATES.

# A shortage: the pairs to make within the pyramid, the known places of the low value and of the
# high one, and how many of each are hidden. Any other card can always go, just as a king can.
_Need: TypeAlias = tuple[int, int, int, int, int]
_Needs: TypeAlias = tuple[_Need, ...]


class _OutOfStates(Exception):
    pass


def winning_chances(knowledge: Knowledge, choices: Sequence[tuple[int, ...]]) -> list[float] | None:
    """After each removal, given as its places in the pyramid. None if too much is unknown."""
    if not knowledge.has_seen_stock:
        return None
    needs, search = _needs_of(knowledge), _Search()
    if sum(lows + highs for *_, lows, highs in needs) > MAX_HIDDEN:
        return None
    hidden = _mask(knowledge.hidden_places)
    try:
        return [search.after(knowledge.left, hidden, needs, _mask(each)) for each in choices]
    except _OutOfStates:
        return None


class _Search:
    def __init__(self) -> None:
        self._known: dict[tuple[int, int, _Needs], float] = {}

    def after(self, left: int, hidden: int, needs: _Needs, places: int) -> float:
        rest = []
        for count, lows, highs, hidden_lows, hidden_highs in needs:
            if count := count - bool(lows & places and highs & places):
                rest.append((count, lows & ~places, highs & ~places, hidden_lows, hidden_highs))
        return self._chance(left ^ places, hidden, tuple(rest)) if rest else 1.0

    def _chance(self, left: int, hidden: int, needs: _Needs) -> float:
        staying = hidden
        for need in needs:
            staying |= need[1] | need[2]
        while free := _open(left) & ~staying:
            left ^= free
        chance = self._known.get((left, hidden, needs))
        if chance is None:
            if len(self._known) >= MAX_STATES:
                raise _OutOfStates
            weigh = self._mean_over_cards if _open(left) & hidden else self._best_of_removals
            chance = self._known[left, hidden, needs] = weigh(left, hidden, needs)
        return chance

    def _mean_over_cards(self, left: int, hidden: int, needs: _Needs) -> float:
        """Turns up one card."""
        place = 1 << (_open(left) & hidden).bit_length() - 1
        total, others = 0.0, hidden.bit_count()
        for index, (count, lows, highs, hidden_lows, hidden_highs) in enumerate(needs):
            for cards, need in (
                (hidden_lows, (count, lows | place, highs, hidden_lows - 1, hidden_highs)),
                (hidden_highs, (count, lows, highs | place, hidden_lows, hidden_highs - 1)),
            ):
                if cards:
                    turned = (*needs[:index], need, *needs[index + 1 :])
                    total += cards * self._chance(left, hidden ^ place, turned)
                    others -= cards
        if others:
            total += others * self._chance(left, hidden ^ place, needs)
        return total / hidden.bit_count()

    def _best_of_removals(self, left: int, hidden: int, needs: _Needs) -> float:
        best = 0.0
        for places in _worth_trying(_open(left), hidden, needs):
            best = max(best, self.after(left, hidden, needs, places))
            if best == 1:
                break
        return best


def _worth_trying(opened: int, hidden: int, needs: _Needs) -> list[int]:
    """Only one removal if it is harmless or has to come, and none if a card is stranded."""
    pairs, with_spare = [], []
    for count, lows, highs, hidden_lows, hidden_highs in needs:
        for low in _places(lows & opened):
            pairs += [1 << low | 1 << high for high in _places(highs & opened)]
        if count == 1 and lows & opened and highs & opened:
            return pairs[-1:]
        for own, own_hidden, other, other_hidden in (
            (lows, hidden_lows, highs, hidden_highs),
            (highs, hidden_highs, lows, hidden_lows),
        ):
            has_spare = own.bit_count() + own_hidden > count
            for place in _places(own & opened):
                partners = (other | hidden if other_hidden else other) & CAN_MEET[place]
                if not partners:
                    return [1 << place] if has_spare else []
                if has_spare:
                    with_spare.append(1 << place)
                elif partners.bit_count() == 1 and partners & opened:
                    return [1 << place | partners]
    return pairs + with_spare


def _needs_of(knowledge: Knowledge) -> _Needs:
    def places_of(value: int) -> int:
        return _mask([place for place in PLACES if knowledge.pyramid[place] == value])

    hidden = knowledge.missing.count
    return tuple(
        (count, places_of(low), places_of(PAIR_TOTAL - low), hidden(low), hidden(PAIR_TOTAL - low))
        for low in LOW_VALUES
        if (count := knowledge.worst_shortage(low)) > 0
    )


def _mask(places: Sequence[int]) -> int:
    return sum(1 << place for place in places)


def _places(mask: int) -> Iterator[int]:
    while mask:
        yield (place := mask.bit_length() - 1)
        mask ^= 1 << place


@cache
def _open(left: int) -> int:
    return _mask(open_places(left))
