"""The pyramid's side of the search for par: which spare cards it can take, and which it needs.

Spare cards are those of stock and waste. Their order plays no part here. Removing kings and pairs
within the pyramid never disturbs them, so the search does not decide on those moves: an outlook
stands for every shape that the spare cards used so far could have left.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from game.engine.cards import KING, PAIR_TOTAL, Card
from game.engine.position import Position
from game.engine.pyramid import open_places

# A tally counts cards in one integer, four bits to a value. Kings pair with nothing and count 0.
_VALUES = range(1, KING)
ONE = (0, *(1 << 4 * value for value in _VALUES), 0)
# Added to a tally, these bits stay set for as long as no count is taken below zero.
GUARDS = 0b1000 * sum(ONE)

NO_SPARE = 0


def tally(cards: Iterable[Card]) -> int:
    return sum(ONE[card.value] for card in cards)


def _count(cards: int, value: int) -> int:
    return cards >> 4 * value & 0b111


class Demand(NamedTuple):
    """What holds for the spare cards still to be used, whichever way the game is won."""

    fewest: int
    at_least: tuple[tuple[int, int], ...]  # A value, and how many of it.
    at_most: int  # A tally, with GUARDS.


@dataclass(eq=False, slots=True)
class Outlook:
    shapes: tuple[int, ...]  # All can be won, and they come in ascending order.
    spare: int
    demand: Demand
    onward: "list[tuple[int, Outlook]] | None" = None

    @property
    def is_won(self) -> bool:
        return not self.shapes[0]


class Outlooks:
    """The outlooks that follow from one position, which must be winnable."""

    def __init__(self, position: Position) -> None:
        self._values = [card.value for card in position.pyramid]
        self._left = position.left
        self._known_options: dict[int, list[tuple[int, int]]] = {}
        self._known_endings: dict[tuple[int, int], frozenset[int]] = {}
        self._demands: dict[tuple[int, frozenset[int]], Demand] = {}
        self._outlooks: dict[tuple[int, tuple[int, ...]], Outlook] = {}
        self.first = self._outlook({position.left}, tally(position.stock + position.waste))

    @property
    def room(self) -> int:
        """How many states of a search would take as much memory."""
        return 4 * len(self._outlooks)

    def after(self, outlook: Outlook) -> list[tuple[int, Outlook]]:
        """Each spare value that can be used next without losing, and where it leads."""
        if outlook.onward is None:
            spare, shapes = outlook.spare, defaultdict(set)
            for left in outlook.shapes:
                for after, value in self._options(left):
                    if _count(spare, value) and self._endings(after, spare - ONE[value]):
                        shapes[value].add(after)
            outlook.onward = [
                (value, self._outlook(shapes[value], spare - ONE[value])) for value in shapes
            ]
        return outlook.onward

    def clearing(self, values: Sequence[int]) -> list[tuple[int, int]]:
        """A win that uses these spare values in turn, as the shape and value of each removal."""
        ways: dict[tuple[int, int], list[tuple[int, int]]] = {(self._left, 0): []}
        reached = list(ways)
        for left, used in reached:
            for after, value in self._options(left):
                if value == NO_SPARE or value in values[used : used + 1]:
                    step = after, used + (value != NO_SPARE)
                    if step not in ways:
                        ways[step] = [*ways[left, used], (after, value)]
                        reached.append(step)
        return ways[0, len(values)]

    def _outlook(self, shapes: set[int], spare: int) -> Outlook:
        reached = list(shapes)
        for left in reached:
            for after, value in self._options(left):
                if value == NO_SPARE and after not in shapes and self._endings(after, spare):
                    shapes.add(after)
                    reached.append(after)
        key = spare, tuple(sorted(shapes))
        if key not in self._outlooks:
            endings = frozenset().union(*(self._endings(left, spare) for left in shapes))
            self._outlooks[key] = Outlook(key[1], spare, self._demand(spare, endings))
        return self._outlooks[key]

    def _demand(self, spare: int, endings: frozenset[int]) -> Demand:
        if (spare, endings) not in self._demands:
            uses = [[_count(spare - ending, value) for value in _VALUES] for ending in endings]
            by_value = list(zip(_VALUES, zip(*uses, strict=True), strict=True))
            self._demands[spare, endings] = Demand(
                fewest=min(map(sum, uses)),
                at_least=tuple((value, min(used)) for value, used in by_value if all(used)),
                at_most=GUARDS + sum(ONE[value] * max(used) for value, used in by_value),
            )
        return self._demands[spare, endings]

    def _endings(self, left: int, spare: int) -> frozenset[int]:
        """The tallies of spare cards that a win from here can leave over; empty if it is lost."""
        endings = self._known_endings.get((left, spare))
        if endings is None:
            endings = frozenset(() if left else (spare,))
            for after, value in self._options(left):
                if value == NO_SPARE or _count(spare, value):
                    more = self._endings(after, spare - ONE[value])
                    if not more <= endings:
                        endings = more if endings <= more else endings | more
            self._known_endings[left, spare] = endings
        return endings

    def _options(self, left: int) -> list[tuple[int, int]]:
        """Each removal as the shape that it leaves and the spare value that it takes, if any."""
        if left not in self._known_options:
            self._known_options[left] = self._list_options(left)
        return self._known_options[left]

    def _list_options(self, left: int) -> list[tuple[int, int]]:
        places, options = open_places(left), []
        for index, place in enumerate(places):
            if self._values[place] == KING:
                # It has to go some time, and going now hinders nothing.
                return [(left ^ 1 << place, NO_SPARE)]
            partner = PAIR_TOTAL - self._values[place]
            options.append((left ^ 1 << place, partner))
            for other in places[:index]:
                if self._values[other] == partner:
                    options.append((left ^ 1 << place ^ 1 << other, NO_SPARE))
        return options
