"""The exact chance of winning without seeing a hidden card.

The odds take play to be perfect after the choice. Here every later choice is blind too.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from math import comb
from typing import TypeAlias

from game.engine.cards import KING, PAIR_TOTAL
from game.engine.pyramid import CAN_MEET, PLACES, open_places
from game.solver.knowledge import Knowledge
from game.solver.pairings import LOW_VALUES

MAX_STATES = 20_000  # Not a time limit, so that every machine gives up in the same places.
MAX_HIDDEN = 10  # Of the values that are short. With more, the search seldom fits in MAX_STATES.
MAX_STOCKS = 60  # Ways in which the stock's unseen cards could leave values short. Likewise.

# A shortage: the pairs to make within the pyramid, the known places of the low value and of the
# high one, and how many of each are hidden. Any other card can always go, just as a king can.
Need: TypeAlias = tuple[int, int, int, int, int]
Needs: TypeAlias = tuple[Need, ...]


class _OutOfStates(Exception):
    pass


def winning_chances(knowledge: Knowledge, choices: Sequence[tuple[int, ...]]) -> list[float] | None:
    """After each removal, given as its places in the pyramid. None if too much is unknown."""
    return chances_with_a_look(knowledge, choices) if knowledge.has_seen_stock else None


def chances_with_a_look(
    knowledge: Knowledge, choices: Sequence[tuple[int, ...]]
) -> list[float] | None:
    """The same for a player who then looks through the rest of the stock, which risks nothing."""
    if not knowledge.has_seen_stock and len(knowledge.hidden_places) > MAX_HIDDEN:
        return None
    outcomes, search = _possible_needs(knowledge), _Search()
    most_hidden = max(sum(lows + highs for *_, lows, highs in needs) for needs in outcomes)
    if most_hidden > MAX_HIDDEN or len(outcomes) > MAX_STOCKS:
        return None
    left, hidden = knowledge.left, mask_of(knowledge.hidden_places)
    try:
        return [
            sum(
                share * search.after(left, hidden, needs, each) for needs, share in outcomes.items()
            )
            for each in map(mask_of, choices)
        ]
    except _OutOfStates:
        return None


class _Search:
    def __init__(self) -> None:
        self._known: dict[tuple[int, int, Needs], float] = {}

    def after(self, left: int, hidden: int, needs: Needs, places: int) -> float:
        rest = []
        for count, lows, highs, hidden_lows, hidden_highs in needs:
            if count := count - bool(lows & places and highs & places):
                rest.append((count, lows & ~places, highs & ~places, hidden_lows, hidden_highs))
        return self._chance(left ^ places, hidden, tuple(rest)) if rest else 1.0

    def _chance(self, left: int, hidden: int, needs: Needs) -> float:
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

    def _mean_over_cards(self, left: int, hidden: int, needs: Needs) -> float:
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

    def _best_of_removals(self, left: int, hidden: int, needs: Needs) -> float:
        best = 0.0
        for places in worth_trying(_open(left), hidden, needs):
            best = max(best, self.after(left, hidden, needs, places))
            if best == 1:
                break
        return best


def worth_trying(opened: int, hidden: int, needs: Needs) -> list[int]:
    """Only one removal if it is harmless or has to come, and none if a card is stranded."""
    pairs, with_spare = [], []
    for count, lows, highs, hidden_lows, hidden_highs in needs:
        for low in places_in(lows & opened):
            pairs += [1 << low | 1 << high for high in places_in(highs & opened)]
        if count == 1 and lows & opened and highs & opened:
            return pairs[-1:]
        for own, own_hidden, other, other_hidden in (
            (lows, hidden_lows, highs, hidden_highs),
            (highs, hidden_highs, lows, hidden_lows),
        ):
            has_spare = own.bit_count() + own_hidden > count
            for place in places_in(own & opened):
                partners = (other | hidden if other_hidden else other) & CAN_MEET[place]
                if not partners:
                    return [1 << place] if has_spare else []
                if has_spare:
                    with_spare.append(1 << place)
                elif partners.bit_count() == 1 and partners & opened:
                    return [1 << place | partners]
    return pairs + with_spare


def _possible_needs(knowledge: Knowledge) -> dict[Needs, float]:
    """What the rest of the stock may show to be short, with its chance."""
    missing, room = knowledge.missing, len(knowledge.hidden_places)
    # By the needs so far, and by how many of the missing cards so far lie hidden and in the stock.
    ways: Counter[tuple[Needs, int, int]] = Counter({((), 0, 0): 1})
    for low in LOW_VALUES:
        earlier, ways = ways, Counter()
        for need, hidden, spare, count in _splits(knowledge, missing, low):
            for (needs, all_hidden, all_spare), so_far in earlier.items():
                if all_hidden + hidden <= room and all_spare + spare <= len(missing) - room:
                    ways[needs + need, all_hidden + hidden, all_spare + spare] += so_far * count
    totals: Counter[Needs] = Counter()
    for (needs, hidden, _), count in ways.items():
        totals[needs] += count * comb(missing.count(KING), room - hidden)
    return {needs: count / comb(len(missing), room) for needs, count in totals.items() if count}


def _splits(
    knowledge: Knowledge, missing: list[int], low: int
) -> Iterator[tuple[Needs, int, int, int]]:
    """For two partner values: any need, the unseen cards hidden and spare, and in how many ways."""
    values = low, PAIR_TOTAL - low
    lows, highs = (mask_of([p for p in PLACES if knowledge.pyramid[p] == each]) for each in values)
    unseen_lows, unseen_highs = map(missing.count, values)
    for hidden_lows, hidden_highs in product(range(unseen_lows + 1), range(unseen_highs + 1)):
        spare = unseen_lows - hidden_lows + unseen_highs - hidden_highs
        count = knowledge.worst_shortage(low) - spare
        needs = ((count, lows, highs, hidden_lows, hidden_highs),) if count > 0 else ()
        ways = comb(unseen_lows, hidden_lows) * comb(unseen_highs, hidden_highs)
        yield needs, hidden_lows + hidden_highs, spare, ways


def mask_of(places: Sequence[int]) -> int:
    return sum(1 << place for place in places)


def places_in(mask: int) -> Iterator[int]:
    while mask:
        yield (place := mask.bit_length() - 1)
        mask ^= 1 << place


@cache
def _open(left: int) -> int:
    return mask_of(open_places(left))
