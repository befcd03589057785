"""The exact chance of winning without seeing a hidden card.

The odds take play to be perfect after the choice. Here every later choice is blind too.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import comb
from typing import TypeAlias

from game.engine.cards import KING, PAIR_TOTAL
from game.engine.pyramid import PLACES
from game.solver.knowledge import Knowledge
from game.solver.masks import behind, cards_in, mask_of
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
    outcomes = _possible_needs(knowledge)
    most_hidden = max(sum(lows + highs for *_, lows, highs in needs) for needs in outcomes)
    if most_hidden > MAX_HIDDEN or len(outcomes) > MAX_STOCKS:
        return None
    hidden, masks = mask_of(knowledge.hidden_places), tuple(map(mask_of, choices))
    found = _searched(hidden, tuple(outcomes.items()), masks, MAX_STATES)
    return None if found is None else list(found)


@lru_cache(maxsize=64)  # A harmless move often leaves the question as it was.
def _searched(
    hidden: int, outcomes: tuple[tuple[Needs, float], ...], masks: tuple[int, ...], most_states: int
) -> tuple[float, ...] | None:
    search = _Search(most_states)
    try:
        return tuple(
            sum(share * search.after(hidden, needs, each) for needs, share in outcomes)
            for each in masks
        )
    except _OutOfStates:
        return None


class _Search:
    """A state is the hidden places and the needs. Any other card has gone as soon as it could."""

    def __init__(self, most_states: int) -> None:
        self._most_states = most_states
        self._known: dict[tuple[int, Needs], float] = {}

    def after(self, hidden: int, needs: Needs, places: int) -> float:
        rest, staying = [], hidden
        for need in needs:
            count, lows, highs, hidden_lows, hidden_highs = need
            cards = lows | highs
            if cards & places:
                if lows & places and highs & places:
                    if count == 1:
                        continue
                    count -= 1
                need = count, lows & ~places, highs & ~places, hidden_lows, hidden_highs
            rest.append(need)
            staying |= cards
        return self._chance(staying & ~places, hidden, tuple(rest)) if rest else 1.0

    def _chance(self, staying: int, hidden: int, needs: Needs) -> float:
        """`staying` is the hidden places and those of the needs."""
        chance = self._known.get(state := (hidden, needs))
        if chance is None:
            if len(self._known) >= self._most_states:
                raise _OutOfStates
            opened = staying & ~behind(staying)
            if turned := opened & hidden:
                chance = self._mean_over_cards(1 << turned.bit_length() - 1, staying, hidden, needs)
            else:
                chance = self._best_of_removals(opened, hidden, needs)
            self._known[state] = chance
        return chance

    def _mean_over_cards(self, place: int, staying: int, hidden: int, needs: Needs) -> float:
        """Turns up one card."""
        total, others, rest = 0.0, hidden.bit_count(), hidden ^ place
        for index, (count, lows, highs, hidden_lows, hidden_highs) in enumerate(needs):
            if not (hidden_lows or hidden_highs):
                continue
            turned = [*needs]
            if hidden_lows:
                turned[index] = count, lows | place, highs, hidden_lows - 1, hidden_highs
                total += hidden_lows * self._chance(staying, rest, tuple(turned))
            if hidden_highs:
                turned[index] = count, lows, highs | place, hidden_lows, hidden_highs - 1
                total += hidden_highs * self._chance(staying, rest, tuple(turned))
            others -= hidden_lows + hidden_highs
        if others:
            total += others * self._chance(staying ^ place, rest, needs)
        return total / hidden.bit_count()

    def _best_of_removals(self, opened: int, hidden: int, needs: Needs) -> float:
        best = 0.0
        for places in worth_trying(opened, hidden, needs):
            if (chance := self.after(hidden, needs, places)) > best:
                best = chance
                if best == 1:
                    break
        return best


def worth_trying(opened: int, hidden: int, needs: Needs) -> list[int]:
    """Only one removal if it is harmless or has to come, and none if a card is stranded."""
    pairs, with_spare = [], []
    for count, lows, highs, hidden_lows, hidden_highs in needs:
        open_lows, open_highs = lows & opened, highs & opened
        if open_lows and open_highs:
            if count == 1:
                return [open_lows & -open_lows | open_highs & -open_highs]
            for low, _ in cards_in(open_lows):
                for high, _ in cards_in(open_highs):
                    pairs.append(low | high)
            cards = cards_in(open_lows) + cards_in(open_highs)
        elif open_lows or open_highs:
            cards = cards_in(open_lows or open_highs)
        else:
            continue
        for card, can_meet in cards:
            if card & lows:
                has_spare = lows.bit_count() + hidden_lows > count
                partners = (highs | hidden if hidden_highs else highs) & can_meet
            else:
                has_spare = highs.bit_count() + hidden_highs > count
                partners = (lows | hidden if hidden_lows else lows) & can_meet
            if not partners:
                return [card] if has_spare else []
            if has_spare:
                with_spare.append(card)
            elif partners & opened and partners.bit_count() == 1:
                return [card | partners]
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
