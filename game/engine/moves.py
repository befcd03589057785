"""What a player can do, and how it is written in a line or a log."""

from dataclasses import dataclass
from enum import Enum, StrEnum
from functools import lru_cache
from typing import TypeAlias

from game.engine.cards import Card
from game.engine.pyramid import PLACES

STOCK, WASTE = -2, -1  # They sort first, which is how `s+w` and `w+p22` are written.
SLOT_NAMES = {STOCK: "s", WASTE: "w"} | {place: f"p{place}" for place in PLACES}
_SLOTS_BY_NAME = {name: slot for slot, name in SLOT_NAMES.items()}


class Turn(StrEnum):
    DRAW = "draw"
    RECYCLE = "recycle"


@dataclass(frozen=True, slots=True)
class Removal:
    slots: tuple[int, ...]  # A king or a pair, in ascending order.

    def __str__(self) -> str:
        return "+".join(SLOT_NAMES[slot] for slot in self.slots)


Move: TypeAlias = Turn | Removal


class Command(StrEnum):
    UNDO = "undo"
    REDO = "redo"
    RESTART = "restart"
    REWIND = "rewind"
    PAUSE = "pause"
    RESUME = "resume"
    GIVE_UP = "give-up"
    # The server's words, never a player's.
    TIME_UP = "time-up"
    HAND_OVER = "hand-over"  # The moves so far were made for the player, so the clock waits.


@dataclass(frozen=True, slots=True)
class Hint:
    """A hint that was given. The log keeps its answer, so replaying a game needs no solver."""

    move: Move | None  # None when the game is lost.
    steps_back: int = 0  # To the last winnable position; 0 when there never was one.

    def __str__(self) -> str:
        return f"hint:{self.move}" if self.move else f"lost:{self.steps_back}"


Action: TypeAlias = Move | Command | Hint


class Refusal(Enum):
    NOT_OPEN = "not open"
    NOT_THIRTEEN = "not thirteen"
    NOT_A_KING = "not a king"
    STOCK_EMPTY = "stock empty"
    STOCK_NOT_EMPTY = "stock not empty"
    NO_CARDS_TO_TURN = "no cards to turn"
    NO_PASSES_LEFT = "no passes left"
    NOTHING_TO_UNDO = "nothing to undo"
    NOTHING_TO_REDO = "nothing to redo"
    NOTHING_TO_REWIND = "nothing to rewind"
    CLOCK_NEVER_STOPS = "clock never stops"
    PAUSED = "paused"
    NOT_PAUSED = "not paused"
    ALREADY_WON = "already won"
    GIVEN_UP = "given up"
    NOT_BEGUN = "not begun"
    TIME_UP = "time up"
    BOARD_CHANGED = "board changed"


class IllegalMove(Exception):
    """Carries face-up cards only, so it is safe to show."""

    def __init__(self, refusal: Refusal, cards: tuple[Card, ...] = ()) -> None:
        super().__init__(refusal.value)
        self.refusal = refusal
        self.cards = cards


def removal(*slots: int) -> Removal:
    return Removal(tuple(sorted(slots)))


def parse_move(text: str) -> Move:
    """Raises ValueError for text that is no move on any board."""
    if text in ("draw", "recycle"):
        return Turn(text)
    names = text.split("+")
    slots = {_SLOTS_BY_NAME[name] for name in names if name in _SLOTS_BY_NAME}
    if len(slots) != len(names) or len(slots) > 2:
        raise ValueError(f"not a move: {text!r}")
    return removal(*slots)


@lru_cache(maxsize=4096)  # A reconnect reads its whole log.
def parse_action(text: str) -> Action:
    kind, _, answer = text.partition(":")
    if kind == "hint":
        return Hint(parse_move(answer))
    if kind == "lost":
        return Hint(None, int(answer))
    return COMMANDS.get(text) or parse_move(text)


COMMANDS = {command.value: command for command in Command}
