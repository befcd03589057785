"""Which move to make next, and how far back a lost game could still be won.

Under the classic rules, `hint_for` and `winning_line` raise TooHard past the search's limit.
"""

from bisect import bisect_left
from collections.abc import Sequence

from game.engine.moves import STOCK, Hint, Move, Removal
from game.engine.position import Position
from game.solver.classic.verdict import ClassicSolver
from game.solver.too_hard import TooHard
from game.solver.verdict import Solver, solver_for

# The states that a classic search may spend on each side question. One that it leaves open is
# passed over, so a hint may miss an obvious move or go further back than it must, but never errs.
_FOR_A_MOVE = 3_000
_FOR_A_STEP_BACK = 6_000
_FOR_A_WARNING = 20_000  # The move waits for it.


def hint_for(backwards: Sequence[Position]) -> Hint:
    """Advises on the first position; the others are where each further undo would lead."""
    solver = solver_for(backwards[0])
    if solver.can_win(backwards[0]):
        return Hint(good_move(solver, backwards[0]))
    return Hint(None, _steps_back(solver, backwards))


def _steps_back(solver: Solver | ClassicSolver, backwards: Sequence[Position]) -> int:
    # Since the latest restart each position has followed from the last, so the lost come together.
    start = backwards.index(backwards[-1])
    steps = bisect_left(
        backwards, True, hi=start, key=lambda each: solver.surely_wins(each, _FOR_A_STEP_BACK)
    )
    return steps if steps < start or solver.can_win(backwards[start]) else 0


def throws_away_the_win(before: Position, after: Position) -> bool:
    """False too where that is hard to tell."""
    solver = solver_for(before, _FOR_A_WARNING)
    try:
        return not solver.can_win(after) and solver.can_win(before)
    except TooHard:
        return False


def winning_line(position: Position) -> list[Move] | None:
    """Moves such as hints would name from here to the win, or None if the game is lost."""
    solver = solver_for(position)
    if not solver.can_win(position):
        return None
    line = []
    while not position.is_won:
        line.append(good_move(solver, position))
        position = position.after(line[-1])
    return line


def good_move(solver: Solver | ClassicSolver, position: Position) -> Move:
    """A removal that keeps the game winnable, or else a turn of the stock.

    The position must be winnable. This cannot loop: under the Danish rules one pass of the stock
    shows such a removal, and under the classic ones every move uses something up.
    """
    moves: list[Move] = [*sorted(position.removals(), key=_obviousness)]
    moves += [position.next_turn] * position.can_turn
    # A win is quicker to find than a loss is to prove, so no move may hold up the others for long.
    for effort in (1, 4, 16, 64):
        for move in moves:
            if solver.surely_wins(position.after(move), effort * _FOR_A_MOVE):
                return move
    raise TooHard("no move is known to win")


def _obviousness(move: Removal) -> tuple[int, int, bool]:
    """Kings first, then the pairs that take most from the pyramid, the waste before the stock."""
    return len(move.slots), sum(slot < 0 for slot in move.slots), STOCK in move.slots
