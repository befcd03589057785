"""Games that are as long as a player can make them."""

from game.engine.moves import Command, Hint
from game.engine.state import GameState


def hinted_at_every_move(start, moves):
    """A hint and a move in turn. Few positions come twice, so nearly every hint is paid for."""
    state, log = GameState.begin(start), []
    for _ in range(moves):
        position = state.position
        onward = [*position.removals()]
        if position.stock or position.waste:
            onward.insert(0, position.next_turn)
        after = {move: position.after(move) for move in onward}
        fresh = (move for move, to in after.items() if not to.is_won and to not in state.hinted)
        move = next(fresh, Command.UNDO)
        for action in (Hint(position.next_turn), move):
            state = state.after(action, 0)
            log.append(action)
    return log
