"""The pyramid of emoji in a share text. It tells the player's pace, and nothing of the deal."""

from collections.abc import Sequence
from itertools import pairwise

from game.engine.moves import Action, Command, Hint

ROWS = 4
TILES = ROWS * (ROWS + 1) // 2
# By the time for a move. The strongest computer takes about one second, and the weakest four.
_PACES = ((1500, "🟩"), (3000, "🟨"))
_SLOW, _NO_CLOCK, _HINT, _UNDO = "🟧", "🟦", "💡", "↩️"
_TAKING_BACK = (Command.UNDO, Command.REWIND, Command.RESTART)
_HALF_A_TILE = "\u2007"  # A figure space, which chats don't collapse.


def pyramid(log: Sequence[tuple[Action, int]], began_ms: int | None) -> str:
    """A tile for each tenth of the moves, from the bottom row up, as the cards are played.

    Tiles for the real rows would give away where the deal is slow. A game without the clock
    has no `began_ms`, and shows no pace.
    """
    times = [began_ms or 0, *(at for _, at in log)]
    edges = [len(log) * number // TILES for number in range(TILES + 1)]
    tiles = (
        _tile(
            [action for action, _ in log[first:end]],
            None if began_ms is None else times[end] - times[first],
        )
        for first, end in pairwise(edges)
    )
    rows = [
        _HALF_A_TILE * indent + "".join([next(tiles) for _ in range(ROWS - indent)])
        for indent in range(ROWS)
    ]
    return "\n".join(reversed(rows))


def _tile(actions: Sequence[Action], ms: int | None) -> str:
    if any(isinstance(each, Hint) for each in actions):
        return _HINT
    if any(each in _TAKING_BACK for each in actions):
        return _UNDO
    if ms is None:
        return _NO_CLOCK
    return next((tile for limit, tile in _PACES if ms <= limit * len(actions)), _SLOW)
