"""A game told step by step, for a review or a replay."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from game.engine.moves import Action, Command, Hint, Move, Turn, removal
from game.engine.position import Position
from game.engine.state import GameState

_NOT_STEPS = (Command.PAUSE, Command.RESUME, Command.GIVE_UP, Command.TIME_UP, Command.HAND_OVER)


class Step(NamedTuple):
    state: GameState
    ms: int  # On the game's clock, penalties included.
    next_action: Action | None


def steps(state: GameState, log: Iterable[tuple[Action, int]]) -> list[Step]:
    """The start, and the game after each action that moved a card."""
    told = [Step(state, 0, None)]
    for action, at in log:
        state = state.after(action, at)
        if not isinstance(action, Hint) and action not in _NOT_STEPS:
            told[-1] = told[-1]._replace(next_action=action)
            told.append(Step(state, state.score(at).ms, None))
    return told


def line_to(state: GameState) -> list[Move]:
    """The moves that lead straight to this position, without what was undone or restarted."""
    line: list[Move] = []
    for later, earlier in pairwise(state.history.backwards()):
        if later is state.start:
            break
        line.append(_move_between(earlier, later))
    return line[::-1]


def _move_between(earlier: Position, later: Position) -> Move:
    if removed := later.discard[len(earlier.discard) :]:
        return removal(*(slot for slot, card in earlier.in_play().items() if card in removed))
    return Turn.DRAW if earlier.stock else Turn.RECYCLE
