"""Can this classic position be won?

Play goes along the row of spare cards once in each pass. A *look* is one card of one pass, from the
waste's top onwards. When a card goes with the pyramid, the looks go on from the card before it.

A depth-first search tries the earliest look first. Drawing only gives looks up, so what is lost
stays lost with fewer, and what is won stays won with more.
"""

from collections.abc import Sequence

from game.engine.cards import Card
from game.engine.position import Position
from game.solver.classic.prospects import Prospect, Prospects
from game.solver.classic.rows import digs, partner_of_settled, settled_in, values_of
from game.solver.too_hard import TooHard

MAX_STATES = 150_000  # About 2 s, so a machine half as fast still meets the pool's deadline.


class ClassicSolver:
    """Judges the positions of one deal, and remembers what it learns between questions.

    All the questions together may visit `max_states` states.
    """

    def __init__(self, pyramid: Sequence[Card], max_states: int = MAX_STATES) -> None:
        self._prospects = Prospects(pyramid)
        self.states_left = max_states

    def can_win(self, position: Position) -> bool:
        waste, stock = values_of(position.waste), values_of(position.stock)
        row = waste + stock
        looks = (position.recycles_left or 0) * len(row) + len(stock) + bool(waste)
        prospect = self._prospects.of(position.left, row)
        return prospect is not None and self._wins(prospect, row, looks, settled_in(waste))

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

    def _wins(self, now: Prospect, row: bytes, looks: int, settled: int) -> bool:
        key = (row, settled) if settled else row
        if looks <= now.lost.get(key, -1):
            return False
        if not now.left or (now.won and looks >= now.won.get(key, looks + 1)):
            return True
        if self.states_left <= 0:
            raise TooHard("too many states")
        self.states_left -= 1
        verdict = self._has_winning_step(now, row, looks, settled)
        (now.won if verdict else now.lost)[key] = looks
        return verdict

    def _has_winning_step(self, now: Prospect, row: bytes, looks: int, settled: int) -> bool:
        prospects, wins = self._prospects, self._wins
        # A pair within the pyramid is tried only before drawing, since waiting gains it nothing.
        for after in prospects.paired(now) if now.paired is None else now.paired:
            if wins(after, row, looks, settled):
                return True
        if not row:
            return False
        size, taken = len(row), now.taken
        recycles, top = (looks - 1) // size, -looks % size
        if top:
            for at, end in digs(row, top, settled):
                onward = taken[row[at]]
                for after in prospects.taken(now, row[at]) if onward is None else onward:
                    if self._wins_without(after.left, row, at, end, recycles, settled):
                        return True
        mate = settled and partner_of_settled(row, top, settled)
        if mate and self._wins_without(now.left, row, settled - 1, mate + 1, recycles, settled):
            return True
        # One round is enough: using a card a pass later leaves the same cards, and fewer looks.
        for look in range(looks, max(looks - size, 0), -1):
            at = -look % size
            onward = taken[row[at]]
            if onward is None:
                onward = prospects.taken(now, row[at])
            if onward:
                rest = row[:at] + row[at + 1 :]
                remaining = look - (look - 1) // size - (not at)
                still = settled if at >= settled else settled_in(row[:at])
                for after in onward:
                    if wins(after, rest, remaining, 0 if at < top else still):
                        return True
        return False

    def _wins_without(
        self, left: int, row: bytes, at: int, end: int, recycles: int, settled: int
    ) -> bool:
        """After `row[at:end]` has gone, in this pass."""
        rest = row[:at] + row[end:]
        after = self._prospects.of(left, rest)
        looks = (recycles + 1) * len(rest) - max(at - 1, 0)
        still = settled if at >= settled else settled_in(row[:at])
        return after is not None and self._wins(after, rest, looks, still)
