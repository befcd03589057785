"""How hard a deal is: how often a sensible player wins it who can't peek and never undoes.

Being winnable is not enough, since many deals are lost by taking the only pair on offer.
"""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple, Protocol

from game.engine.cards import KING, PAIR_TOTAL
from game.engine.deal import Deal
from game.engine.moves import WASTE
from game.engine.pyramid import FULL, open_places, opened_by, without

# How often the player passes over a card on the waste, by oversight or in hope of better.
HESITATION = 0.12
# Each further card that a removal opens makes it this many times likelier to be chosen.
APPETITE = 3


class Chance(Protocol):
    def random(self) -> float: ...


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"

    @property
    def win_rates(self) -> tuple[float, float]:
        # Hard stops well above the 25% that we promise, since a rate is measured on a sample.
        return {"easy": (0.75, 1.0), "medium": (0.5, 0.75), "hard": (0.33, 0.5)}[self]


class Sight(NamedTuple):
    """All that the player is given: the pyramid's shape and the values of its open cards."""

    left: int
    open_values: dict[int, int]


def win_rate(deal: Deal, chance: Chance, tries: int) -> float:
    table = _table_of(deal)
    return sum(table.is_won_by(table.choices(chance)) for _ in range(tries)) / tries


def choices(deal: Deal, chance: Chance) -> Iterator[tuple[int, ...]]:
    """One game, as the slots of each removal, with an empty tuple for each draw."""
    return _table_of(deal).choices(chance)


class _Options:
    """What a sight offers. Worked out once, as thousands of games pass through the same ones."""

    def __init__(self, sight: Sight) -> None:
        self._left, values = sight
        kings = [(place,) for place, value in values.items() if value == KING]
        pairs = [(a, b) for a, b in combinations(values, 2) if values[a] + values[b] == PAIR_TOTAL]
        self.in_pyramid = self._weighted(kings[:1] or pairs)
        self.with_waste = {
            PAIR_TOTAL - value: self._weighted([(WASTE, p) for p in values if values[p] == value])
            for value in set(values.values())
        }

    def _weighted(self, removals: Sequence[tuple[int, ...]]) -> list[tuple[int, ...]]:
        """Each removal as many times as it is tempting."""
        if len(removals) < 2:
            return list(removals)
        opened = [len(opened_by(self._left, slots)) for slots in removals]
        return [
            slots
            for slots, count in zip(removals, opened, strict=True)
            for _ in range(APPETITE ** (count - min(opened)))
        ]


class _Table:
    """Plays with bare values, which is many times quicker than the engine's positions."""

    def __init__(self, deal: Deal) -> None:
        self._pyramid = [card.value for card in deal.pyramid]
        self._stock = [card.value for card in deal.stock]
        self._options: dict[int, _Options] = {}

    def is_won_by(self, game: Iterator[tuple[int, ...]]) -> bool:
        return sum(len(slots) - (WASTE in slots) for slots in game if slots) == len(self._pyramid)

    def choices(self, chance: Chance) -> Iterator[tuple[int, ...]]:
        left, spare, drawn, idle = FULL, list(self._stock), 0, 0
        options = self._options_for(left)
        while left:
            on_offer = options.in_pyramid
            if not on_offer and drawn:
                top = spare[drawn - 1]
                on_offer = [(WASTE,)] if top == KING else options.with_waste.get(top, [])
                if on_offer and chance.random() < HESITATION:
                    on_offer = []
            if not on_offer:
                # After a whole idle pass, every spare card has been seen.
                if idle >= len(spare) and options.with_waste.keys().isdisjoint(spare):
                    return
                drawn, idle = drawn % len(spare) + 1, idle + 1
                yield ()
                continue
            slots = on_offer[int(chance.random() * len(on_offer))]
            if slots[0] == WASTE:
                drawn -= 1
                del spare[drawn]
            left, idle = without(left, slots), 0
            options = self._options_for(left)
            yield slots

    def _options_for(self, left: int) -> _Options:
        if left not in self._options:
            values = {place: self._pyramid[place] for place in open_places(left)}
            self._options[left] = _Options(Sight(left, values))
        return self._options[left]


# Callers play many games of one deal in a row.
_table_of = lru_cache(maxsize=1)(_Table)
