"""A step's goal, and the stars that a game earns."""

from enum import StrEnum
from typing import NamedTuple, Self

from game.engine.position import Position
from game.engine.state import GameState

MOST_STARS = 3


class Measure(StrEnum):
    MOVES = "moves"
    PASSES = "passes"  # Through the stock.
    UNDOS = "undos"  # As in a score, so a restart or a rewind is one too.
    PAIRS = "pairs"  # Of two pyramid cards. The only one that a goal wants more of.

    def of_game(self, state: GameState) -> int:
        """Undo takes back a pass or a pair, but never a move. Runs for every frame."""
        match self:
            case Measure.MOVES:
                return state.moves
            case Measure.UNDOS:
                return state.undos
            case Measure.PASSES:
                return _passes(state)
            case Measure.PAIRS:
                return _pyramid_pairs(state.position)


class Goal(NamedTuple):
    measure: Measure
    target: int

    def allows(self, count: int) -> bool:
        return count >= self.target if self.measure is Measure.PAIRS else count <= self.target


class GoalStatus(NamedTuple):
    """How near a game is to its goal. It holds no card, so it may be shown."""

    goal: Goal
    reached: int
    is_missed: bool
    had_help: bool

    @classmethod
    def of(cls, goal: Goal, state: GameState, *, had_help: bool = False) -> Self:
        reached, cards_left = goal.measure.of_game(state), state.position.left.bit_count()
        at_best = reached
        if goal.measure is Measure.PAIRS:
            at_best += cards_left // 2
        elif goal.measure is Measure.MOVES:
            at_best += (cards_left + 1) // 2
        return cls(goal, reached, not goal.allows(at_best), had_help or bool(state.hinted))

    @property
    def stars(self) -> int:
        """The stars that a win would give now."""
        return 1 if self.had_help else MOST_STARS - self.is_missed


def _passes(state: GameState) -> int:
    """Since the start, or the last restart."""
    passes, later_stock = 1, 0
    for position in state.history.backwards():
        passes += later_stock > 0 and not position.stock  # Only a recycle refills it.
        if position is state.start:
            break
        later_stock = len(position.stock)
    return passes


def _pyramid_pairs(position: Position) -> int:
    """Such a pair takes two cards from the pyramid, and any other takes one and a spare one."""
    paired = {card for card in position.discard if not card.is_king}
    spares = paired.difference(position.pyramid)
    return len(paired) // 2 - len(spares)
