"""The pyramid's side of the classic verdict: the removals that could win if order didn't matter.

Whatever wins under the classic rules would also win with every spare card always at hand. So
leaving out a removal that loses even then loses no win.
"""

from collections.abc import Sequence
from itertools import combinations

from game.engine.cards import KING, PAIR_TOTAL, Card
from game.engine.pyramid import open_places
from game.solver.pairings import LOW_VALUES, Pairing, find_pairing, survives

# By low value: how many pairs the pyramid must make within itself. Below 0, it has spares to spare.
Needs = tuple[int, ...]


class Prospect:
    """A shape of the pyramid that its spare cards would suffice for."""

    __slots__ = ("left", "lost", "needs", "paired", "pairing", "taken", "won")

    def __init__(self, left: int, needs: Needs, pairing: Pairing) -> None:
        self.left, self.needs, self.pairing = left, needs, pairing
        # Where each removal leads, worked out when it is first asked for.
        self.paired: list[Prospect] | None = None
        self.taken: list[list[Prospect] | None] = [None] * KING
        # By row and settled cards: the most looks known to lose, and the fewest known to win.
        self.lost: dict[object, int] = {}
        self.won: dict[object, int] = {}


class Prospects:
    def __init__(self, pyramid: Sequence[Card]) -> None:
        self._values = [card.value for card in pyramid]
        self._places_of = [0] * (KING + 1)
        for place, value in enumerate(self._values):
            self._places_of[value] |= 1 << place
        self._known: dict[tuple[int, Needs], Prospect | None] = {}

    def of(self, left: int, row: bytes) -> Prospect | None:
        needs = [
            (left & self._places_of[low]).bit_count() - row.count(PAIR_TOTAL - low)
            for low in LOW_VALUES
        ]
        return self._find(left, tuple(needs), None)

    def paired(self, now: Prospect) -> list[Prospect]:
        """After each pair within the pyramid."""
        values, now.paired = self._values, []
        for first, second in combinations(open_places(now.left), 2):
            if values[first] + values[second] == PAIR_TOTAL:
                at = min(values[first], values[second]) - 1
                needs = (*now.needs[:at], now.needs[at] - 1, *now.needs[at + 1 :])
                if after := self._without(now, 1 << first | 1 << second, needs):
                    now.paired.append(after)
        return now.paired

    def taken(self, now: Prospect, spare: int) -> list[Prospect]:
        """After each way to use a spare card of this value."""
        found = now.taken[spare] = []
        for place in reversed(open_places(now.left)):
            if self._values[place] + spare == PAIR_TOTAL and (
                after := self._without(now, 1 << place, now.needs)
            ):
                found.append(after)
        return found

    def _without(self, now: Prospect, places: int, needs: Needs) -> Prospect | None:
        pairing = now.pairing if survives(now.pairing, places) else None
        return self._find(now.left ^ places, needs, pairing)

    def _find(self, left: int, needs: Needs, pairing: Pairing | None) -> Prospect | None:
        # An open king goes at once: it pairs with nothing, and only covers.
        while kings := [each for each in open_places(left) if self._values[each] == KING]:
            left ^= 1 << kings[0]
        if (left, needs) not in self._known:
            if pairing is None:
                places_of = self._places_of
                wanted = [
                    (need, left & places_of[low], left & places_of[PAIR_TOTAL - low])
                    for low, need in enumerate(needs, start=1)
                    if need > 0
                ]
                pairing = find_pairing(sorted(wanted, reverse=True))
            self._known[left, needs] = None if pairing is None else Prospect(left, needs, pairing)
        return self._known[left, needs]
