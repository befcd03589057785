"""Which move to make next, and how far back a lost game could still be won."""

from collections.abc import Sequence

from game.engine.moves import WASTE, Hint, Move, Removal
from game.engine.position import Position
from game.solver.verdict import Solver


def hint_for(backwards: Sequence[Position]) -> Hint:
    """Advises on the first position; the others are where each further undo would lead."""
    solver = Solver(backwards[0].pyramid)
    if solver.can_win(backwards[0]):
        return Hint(good_move(solver, backwards[0]))
    winnable = (steps for steps, position in enumerate(backwards) if solver.can_win(position))
    return Hint(None, next(winnable, 0))


def winning_line(position: Position) -> list[Move] | None:
    """The moves that hints would name from here to the win, or None if the game is lost."""
    solver = Solver(position.pyramid)
    if not solver.can_win(position):
        return None
    line = []
    while not position.is_won:
        line.append(good_move(solver, position))
        position = position.after(line[-1])
    return line


def good_move(solver: Solver, position: Position) -> Move:
    """A removal that keeps the game winnable, or else a turn of the stock.

    This cannot loop: a winnable position has such a removal, and one pass of the stock shows it.
    """
    for move in sorted(position.removals(), key=_obviousness):
        if solver.can_win(position.after(move)):
            return move
    return position.next_turn


def _obviousness(move: Removal) -> tuple[int, bool]:
    """Kings first, then pairs that take two cards from the pyramid."""
    return len(move.slots), WASTE in move.slots
