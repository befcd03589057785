"""Goals, measured on a line of moves instead of on a game."""

from collections.abc import Sequence

from game.engine.moves import WASTE, Move, Removal, Turn
from journey.steps import Goal, Measure

WITHOUT_UNDO = Goal(Measure.UNDOS, 0)


def measured(measure: Measure, line: Sequence[Move]) -> int:
    match measure:
        case Measure.MOVES:
            return len(line)
        case Measure.PASSES:
            return 1 + line.count(Turn.RECYCLE)
        case Measure.UNDOS:
            return 0
        case Measure.PAIRS:
            return sum(map(_is_pyramid_pair, line))


def meets(goal: Goal, line: Sequence[Move]) -> bool:
    return goal.allows(measured(goal.measure, line))


def _is_pyramid_pair(move: Move) -> bool:
    return isinstance(move, Removal) and len(move.slots) == 2 and WASTE not in move.slots
