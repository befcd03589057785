"""Why a hint's move is good. It is given only the player's view, so it can give no card away."""

from enum import Enum, auto
from itertools import combinations

from game.engine.cards import PAIR_TOTAL, SUITS
from game.engine.moves import Move, Removal
from game.engine.pyramid import opened_by, without
from game.engine.view import View


class Reason(Enum):
    WAIT = auto()
    NO_PAIR = auto()
    WINS = auto()
    LAST_OF_THEIR_VALUES = auto()
    OPENS_CARDS = auto()


def reason_for(move: Move, view: View) -> Reason | None:
    """None where nothing that the player has seen explains the move."""
    if not isinstance(move, Removal):
        # A hint turns the stock only when every pair on offer would lose the game.
        pairs = combinations(view.in_play.values(), 2)
        is_tempting = any(first.value + second.value == PAIR_TOTAL for first, second in pairs)
        return Reason.WAIT if is_tempting else Reason.NO_PAIR
    if not without(view.left, move.slots):
        return Reason.WINS
    card = view.in_play[move.slots[0]]
    gone = sum(other.value == card.value for other in view.discard)
    if not card.is_king and gone == len(SUITS) - 1:
        return Reason.LAST_OF_THEIR_VALUES
    return Reason.OPENS_CARDS if opened_by(view.left, move.slots) else None
