"""The classic rules stated a second time, and solved by trying every move, breadth first.

It shares no code with the engine or the solver. A card is its code, such as "TH".
"""

from collections import deque
from itertools import combinations
from typing import NamedTuple

_PLACES = [(row, column) for row in range(7) for column in range(row + 1)]
_OVER = [
    [at for at, other in enumerate(_PLACES) if other in ((row + 1, column), (row + 1, column + 1))]
    for row, column in _PLACES
]
_VALUES = {rank: value for value, rank in enumerate("A23456789TJQK", start=1)}


class ClassicTable(NamedTuple):
    pyramid: tuple  # 28 places, None where the card is gone.
    stock: tuple  # Top card first.
    waste: tuple = ()  # Top card last.
    recycles: int = 2

    @classmethod
    def dealt(cls, deal):
        cards = tuple(deal.split())
        return cls(cards[:28], cards[28:])

    def is_won(self):
        return not any(self.pyramid)

    def in_play(self):
        cards = {"s": self.stock[0]} if self.stock else {}
        if self.waste:
            cards["w"] = self.waste[-1]
        for place, card in enumerate(self.pyramid):
            if card and not any(self.pyramid[other] for other in _OVER[place]):
                cards[f"p{place}"] = card
        return cards

    def legal_moves(self):
        if self.is_won():
            return set()
        values = {slot: _VALUES[card[0]] for slot, card in self.in_play().items()}
        moves = {slot for slot in values if values[slot] == 13}
        moves |= {f"{a}+{b}" for a, b in combinations(values, 2) if values[a] + values[b] == 13}
        if self.stock:
            moves.add("draw")
        elif self.waste and self.recycles:
            moves.add("recycle")
        return moves

    def after(self, move):
        pyramid, stock, waste, recycles = self
        if move == "draw":
            return ClassicTable(pyramid, stock[1:], (*waste, stock[0]), recycles)
        if move == "recycle":
            return ClassicTable(pyramid, waste, (), recycles - 1)
        for slot in move.split("+"):
            if slot == "s":
                stock = stock[1:]
            elif slot == "w":
                waste = waste[:-1]
            else:
                place = int(slot[1:])
                pyramid = (*pyramid[:place], None, *pyramid[place + 1 :])
        return ClassicTable(pyramid, stock, waste, recycles)


def fewest_moves(table):
    """Par, or None if no line wins."""
    seen, queue = {table}, deque([(table, 0)])
    while queue:
        table, moves = queue.popleft()
        if table.is_won():
            return moves
        for after in map(table.after, table.legal_moves()):
            if after not in seen:
                seen.add(after)
                queue.append((after, moves + 1))
    return None
