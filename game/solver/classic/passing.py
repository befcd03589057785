"""The stock's side of the classic search for par: what it must cost to reach the cards needed.

Waste and stock form one row that never changes order, from the bottom of the waste to the last
card of the stock. A set of its cards is a bit mask, with bit 0 for the first in the row.

In half moves, a card of the stock costs two to pass, whether it is drawn, goes with the waste's
top or is a king. Only if it goes straight to the pyramid does it cost one.
"""

from collections.abc import Sequence

from game.engine.cards import KING, PAIR_TOTAL, Card
from game.solver.outlooks import GUARDS, ONE, Demand
from game.solver.spares import nth_card

_TWOS, _FOURS = GUARDS >> 2, GUARDS >> 1


class Passing:
    def __init__(self, row: Sequence[Card]) -> None:
        self.values = [card.value for card in row]
        self._of_value = [0] * (KING + 1)
        for index, value in enumerate(self.values):
            self._of_value[value] |= 1 << index
        self._first, self._second = _tallies(self.values[:12]), _tallies(self.values[12:])

    def least_cost(self, waste: int, stock: int, recycles: int, demand: Demand) -> int | None:
        """A lower bound on the half moves still to pay, or None if the demand can't be met."""
        fewest, at_least, at_most = demand
        buried = self._buried(waste, stock, at_most)
        in_reach = (waste | stock) ^ buried
        this_pass = next_pass = 0
        for value, needed in at_least:
            # At best, the earliest cards of each value will do.
            alike = self._of_value[value] & in_reach
            lacking = needed - alike.bit_count()
            if lacking > 0:
                card = nth_card(self._of_value[value] & buried, lacking)
                if not card or not recycles:
                    return None
                next_pass |= card
            elif not next_pass:
                this_pass |= nth_card(alike, needed)
        if next_pass:
            passed, cost = stock | buried & (1 << next_pass.bit_length()) - 1, 2
        else:
            passed, cost = stock & (1 << this_pass.bit_length()) - 1, 0
        tally = self._first[passed & 0xFFF] + self._second[passed >> 12]
        usable = _total(tally) - _total(_beyond(tally, at_most))
        return cost + 2 * (passed.bit_count() - usable) + max(usable, fewest)

    def _buried(self, waste: int, stock: int, at_most: int) -> int:
        """The part of the waste that only a recycle can reach: it starts at the first card from
        the top that neither the pyramid nor the stock could take along with all those above it."""
        while waste:
            index = waste.bit_length() - 1
            value = self.values[index]
            if partners := stock & self._of_value[PAIR_TOTAL - value]:
                stock ^= partners & -partners
            else:
                at_most -= ONE[value]
                if at_most & GUARDS != GUARDS:
                    break
            waste ^= 1 << index
        return waste


def _tallies(values: Sequence[int]) -> list[int]:
    """For every set of these cards."""
    table = [0]
    for value in values:
        table += [each + ONE[value] for each in table]
    return table


def _beyond(tally: int, at_most: int) -> int:
    """What each count exceeds its limit by."""
    over = tally + GUARDS - (at_most ^ GUARDS)
    exceeds = over & GUARDS
    return over & exceeds - (exceeds >> 3)


def _total(tally: int) -> int:
    return tally.bit_count() + (tally & _TWOS).bit_count() + 3 * (tally & _FOURS).bit_count()
