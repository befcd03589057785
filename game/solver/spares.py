"""The stock's side of the search for par: what it costs to bring a spare card into play.

Waste and stock form one row that never changes order, from the bottom of the waste to the last
card of the stock. A set of its cards is a bit mask, with bit 0 for the first in the row.

Kings need no choices. Removing one costs a move, and so does drawing it again, so it pays exactly
when the king would be in the way later. A king that has been on top of the waste therefore stays
in the row until it is next passed. That costs one move, and counts as having removed it back then.
"""

from collections.abc import Iterator
from typing import TypeAlias

from game.engine.cards import KING
from game.engine.position import Position
from game.solver.outlooks import GUARDS, ONE, Demand

# The cards left, those of them in the waste, and the kings that have not yet been on top of it.
Row: TypeAlias = tuple[int, int, int]


class Spares:
    def __init__(self, position: Position) -> None:
        self.cards = position.waste + position.stock
        self._ones = [ONE[card.value] for card in self.cards]
        self._of_value = [0] * (KING + 1)
        for index, card in enumerate(self.cards):
            self._of_value[card.value] |= 1 << index
        self.kings = self._of_value[KING]
        self.first: Row = (1 << len(self.cards)) - 1, (1 << len(position.waste)) - 1, self.kings

    def takings(self, row: Row, value: int) -> Iterator[tuple[int, Row]]:
        """Each way to use a card of this value: the moves that bring it up, and the row after."""
        cards, waste, fresh = row
        top = 1 << (waste & ~self.kings).bit_length() >> 1
        on_top = waste & -top ^ top if top else waste  # Kings only.
        fresh &= ~on_top
        alike = choices = cards & self._of_value[value]
        while choices:
            card = choices & -choices
            choices ^= card
            before = card - 1
            if card == top:
                yield on_top.bit_count(), (cards ^ on_top ^ card, waste & before, fresh)
                if not on_top:
                    continue  # Using it now beats going round to it.
            recycles = card & waste > 0
            drawn = cards & (before | ~waste) if recycles else cards & before & ~waste
            if alike & drawn & 1 << (cards & before).bit_length() >> 1:
                continue  # Using its twin just before it, and then drawing, comes to the same.
            rest = cards ^ card ^ drawn & self.kings & ~fresh
            yield drawn.bit_count() + recycles + 1, (rest, rest & before, fresh & ~drawn)

    def fewest_turns(self, row: Row, demand: Demand) -> int:
        """A lower bound on the moves spent passing cards, before the demand can be met."""
        cards, waste, _ = row
        buried = self._buried(waste, demand.at_most)
        in_reach = cards ^ buried
        this_pass = next_pass = 0
        for value, needed in demand.at_least:
            # At best, the earliest cards of each value will do.
            alike = self._of_value[value] & in_reach
            lacking = needed - alike.bit_count()
            if lacking > 0:
                next_pass |= nth_card(self._of_value[value] & buried, lacking)
            elif not next_pass:
                this_pass |= nth_card(alike, needed)
        stock = cards ^ waste
        if next_pass:
            # The whole stock is drawn and recycled, and the buried cards all come up again.
            return stock.bit_count() + 1 + _count_up_to(buried, next_pass)
        return _count_up_to(stock, this_pass)

    def _buried(self, waste: int, at_most: int) -> int:
        """The part of the waste that only a recycle can reach: it starts at the first card from
        the top that no win could use along with all those above it."""
        while waste:
            index = waste.bit_length() - 1
            at_most -= self._ones[index]
            if at_most & GUARDS != GUARDS:
                break
            waste ^= 1 << index
        return waste


def nth_card(cards: int, n: int) -> int:
    while n > 1:
        cards &= cards - 1
        n -= 1
    return cards & -cards


def _count_up_to(cards: int, targets: int) -> int:
    """How many of the cards come no later than the last target."""
    return (cards & (1 << targets.bit_length()) - 1).bit_count()
