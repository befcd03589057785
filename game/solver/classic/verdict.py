"""Can this classic position be won?

Waste and stock form one row that never changes order, and its kings are left out, since each can
go when it shows and none can help. Play goes along the row once in each pass. A *look* is one card
of one pass, from the waste's top onwards: that card may go with the pyramid or with the next in
the row, and the looks then go on from the card before it.

A depth-first search tries the earliest look first. Drawing only gives looks up, so what is lost
stays lost with fewer, and what is won stays won with more.
"""

from collections.abc import Sequence

from game.engine.cards import PAIR_TOTAL, Card
from game.engine.position import Position
from game.solver.classic.prospects import Prospect, Prospects
from game.solver.too_hard import TooHard

MAX_STATES = 300_000


class ClassicSolver:
    """Judges the positions of one deal, and remembers what it learns between questions.

    All the questions together may visit `max_states` states.
    """

    def __init__(self, pyramid: Sequence[Card], max_states: int = MAX_STATES) -> None:
        self._prospects = Prospects(pyramid)
        self.states_left = max_states

    def can_win(self, position: Position) -> bool:
        waste, stock = _values(position.waste), _values(position.stock)
        row = waste + stock
        looks = (position.recycles_left or 0) * len(row) + len(stock) + bool(waste)
        prospect = self._prospects.of(position.left, row)
        return prospect is not None and self._wins(prospect, row, looks)

    def surely_wins(self, position: Position, states: int) -> bool:
        """False also if that many states don't settle it."""
        kept = max(self.states_left - states, 0)
        self.states_left -= kept
        try:
            return self.can_win(position)
        except TooHard:
            return False
        finally:
            self.states_left += kept

    def _wins(self, now: Prospect, row: bytes, looks: int) -> bool:
        lost = now.lost.get(row, -1)
        if looks <= lost:
            return False
        if not now.left or (now.won and looks >= now.won.get(row, looks + 1)):
            return True
        if self.states_left <= 0:
            raise TooHard("too many states")
        self.states_left -= 1
        prospects, wins = self._prospects, self._wins
        # A pair within the pyramid is tried only before drawing, since waiting gains it nothing.
        for after in prospects.paired(now) if now.paired is None else now.paired:
            if wins(after, row, looks):
                now.won[row] = looks
                return True
        size, taken = len(row), now.taken
        # One round is enough: using a card a pass later leaves the same cards, and fewer looks.
        for look in range(looks, max(lost, looks - size, 0), -1):
            at = -look % size
            value = row[at]
            onward = taken[value]
            if onward is None:
                onward = prospects.taken(now, value)
            if onward:
                rest = row[:at] + row[at + 1 :]
                remaining = look - (look - 1) // size - (not at)
                for after in onward:
                    if wins(after, rest, remaining):
                        now.won[row] = look
                        return True
            if at + 1 < size and value + row[at + 1] == PAIR_TOTAL:
                thinned = prospects.thinned(now, value)
                remaining = look - 2 * ((look - 1) // size) - 1 - (not at)
                if thinned and wins(thinned, row[:at] + row[at + 2 :], remaining):
                    now.won[row] = look
                    return True
        now.lost[row] = looks
        return False


def _values(cards: Sequence[Card]) -> bytes:
    return bytes(card.value for card in cards if not card.is_king)
