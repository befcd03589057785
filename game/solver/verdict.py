"""Can this position be won?

Under the Danish rules the stock can be turned any number of times, so its order does not matter:
only which places of the pyramid are left, and how many cards of each value stock and waste hold.
"""

from collections.abc import Iterator

from game.engine.cards import KING, PAIR_TOTAL, Card
from game.engine.position import Position
from game.engine.pyramid import CAN_MEET, open_places
from game.engine.rules import CLASSIC
from game.solver.classic.verdict import MAX_STATES, ClassicSolver

# The spare cards (stock and waste) are counted in one integer, three bits to a value.
_ONE = tuple(1 << 3 * value for value in range(KING + 1))


def _count(spare: int, value: int) -> int:
    return spare >> 3 * value & 0b111


class Solver:
    """Judges the positions of one deal by the Danish rules, and remembers what it learns."""

    def __init__(self, pyramid: tuple[Card, ...]) -> None:
        self._values = [card.value for card in pyramid]
        self._places_of = [0] * (KING + 1)
        for place, value in enumerate(self._values):
            self._places_of[value] |= 1 << place
        self._known: dict[tuple[int, int], bool] = {}

    def can_win(self, position: Position) -> bool:
        cards = position.stock + position.waste
        spare = sum(_ONE[card.value] for card in cards if not card.is_king)
        return self._wins(position.left, spare)

    def surely_wins(self, position: Position, states: int) -> bool:
        """This search is so short that it needs no limit."""
        return self.can_win(position)

    def _wins(self, left: int, spare: int) -> bool:
        if not left:
            return True
        verdict = self._known.get((left, spare))
        if verdict is None:
            verdict = any(self._wins(*step) for step in self._steps(left, spare))
            self._known[left, spare] = verdict
        return verdict

    def _steps(self, left: int, spare: int) -> Iterator[tuple[int, int]]:
        """The removals worth trying, each as the state that it leads to."""
        places, values = open_places(left), self._values
        for place in places:
            if values[place] == KING:
                yield left ^ 1 << place, spare
                return
            if self._has_spares_for_all(left, spare, values[place]):
                yield left ^ 1 << place, spare - _ONE[PAIR_TOTAL - values[place]]
                return
        for index, place in enumerate(places):
            for other in places[:index]:
                if values[place] + values[other] == PAIR_TOTAL:
                    after = left ^ 1 << place ^ 1 << other
                    if not self._strands_a_card(after, spare, values[place]):
                        yield after, spare
        for place in reversed(places):
            partner = PAIR_TOTAL - values[place]
            if _count(spare, partner):
                after, fewer = left ^ 1 << place, spare - _ONE[partner]
                if not self._strands_a_card(after, fewer, partner):
                    yield after, fewer

    def _has_spares_for_all(self, left: int, spare: int, value: int) -> bool:
        """Then neither this value nor its partner can ever block, so there is nothing to weigh."""
        partner = PAIR_TOTAL - value
        return (left & self._places_of[value]).bit_count() <= _count(spare, partner) and (
            left & self._places_of[partner]
        ).bit_count() <= _count(spare, value)

    def _strands_a_card(self, left: int, spare: int, value: int) -> bool:
        """Whether a card of this value, or of its partner's, has nothing that it could meet."""
        for own, other in ((value, PAIR_TOTAL - value), (PAIR_TOTAL - value, value)):
            if _count(spare, other):
                continue
            waiting, partners = left & self._places_of[own], left & self._places_of[other]
            while waiting:
                place = waiting.bit_length() - 1
                if not partners & CAN_MEET[place]:
                    return True
                waiting ^= 1 << place
        return False


def solver_for(position: Position, max_states: int = MAX_STATES) -> Solver | ClassicSolver:
    """For the positions of this deal, under these rules. Only the classic search needs a limit."""
    if position.rules == CLASSIC:
        return ClassicSolver(position.pyramid, max_states)
    return Solver(position.pyramid)


def can_win(position: Position) -> bool:
    """Under the classic rules, raises TooHard past the search's limit."""
    return solver_for(position).can_win(position)
