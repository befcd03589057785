from game.engine.deal import Deal
from game.engine.moves import Move
from game.engine.position import Position
from game.engine.rules import DANISH, Rules
from game.solver.hints import winning_line
from game.solver.par import TooHard, shortest_line


def best_line(deal: Deal, rules: Rules = DANISH) -> tuple[list[Move], bool]:
    """A win, empty if there is none, and whether it is known to be the shortest.

    Raises TooHard only if the verdict is too hard, which the Danish one never is.
    """
    position = Position.dealt(deal, rules)
    try:
        return shortest_line(position) or [], True
    except TooHard:
        return winning_line(position) or [], False
