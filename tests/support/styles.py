"""Players of known ability, none of whom undoes. Each gives the line of one game."""

from game.engine.moves import WASTE
from game.engine.pyramid import opened_by


def greedy(position):
    """Takes kings, then pairs within the pyramid, and of those whatever opens most."""

    def appeal(now, move):
        return len(move.slots) == 1, WASTE not in move.slots, len(opened_by(now.left, move.slots))

    return _on_sight(position, lambda now, moves: max(moves, key=lambda move: appeal(now, move)))


def careless(position, chance):
    """Takes any of the removals on offer."""
    return _on_sight(position, lambda _now, moves: chance.choice(moves))


def _on_sight(position, pick):
    line, has_seen_stock = [], False
    while not position.is_won and not (has_seen_stock and position.is_stuck):
        removals = list(position.removals())
        line.append(pick(position, removals) if removals else position.next_turn)
        position = position.after(line[-1])
        has_seen_stock = has_seen_stock or not position.stock
    return line
