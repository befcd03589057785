"""Checks a message from the board: its shape, and that the game hasn't moved on since.

docs/protocol.md describes the messages.
"""

import json
import re
from array import array
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from game.engine.cards import CARDS_BY_CODE, Card
from game.engine.moves import COMMANDS, Command, Hint, Move, Removal, parse_action, parse_move
from game.play import log

_LARGEST_COUNTER = 2**31 - 1
PAGE_ID = re.compile(r"[0-9A-Za-z]{8,32}")
PROBE_REPLY = re.compile(r"pong ([0-9]{1,9})")


class Request(StrEnum):
    """Inputs that only the server can turn into an action."""

    STOCK = "stock"  # Draw or recycle, whichever applies when its turn comes.
    HINT = "hint"


_WORDS: dict[str, Command | Request] = {**COMMANDS, **{each.value: each for each in Request}}
del _WORDS[Command.TIME_UP], _WORDS[Command.HAND_OVER]


class Input(NamedTuple):
    counter: int
    acknowledged: int  # The page has had answers up to here.
    wish: Move | Command | Request
    cards: frozenset[Card] = frozenset()
    waited_ms: int = 0  # For a new card, before making this input. Only the page's word.
    warn: bool = False  # The page can show a warning, and the player wants one.
    since: int | None = None  # The mark of the board that it was made on. See `Marks`.
    after: tuple[str, ...] = ()  # Other pages, whose unanswered inputs that board showed.


class Malformed(ValueError):
    """Carries the message's counter when it had a usable one, so that it can be acknowledged."""

    def __init__(self, counter: int = 0) -> None:
        super().__init__(counter)
        self.counter = counter


@lru_cache(maxsize=1024)
def parse_wish(word: str) -> Move | Command | Request:
    return _WORDS.get(word) or parse_move(word)


def parse_input(text: str | None) -> Input:
    if text is None:
        raise Malformed
    try:
        message = json.loads(text)
        counter = message["n"]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise Malformed from None
    if type(counter) is not int or not 0 < counter <= _LARGEST_COUNTER:
        raise Malformed
    acknowledged, word = message.get("acked", counter - 1), message.get("do")
    since, after = message.get("since"), message.get("after", "")
    if type(acknowledged) is not int or not isinstance(word, str):
        raise Malformed(counter)
    if (since is not None and type(since) is not int) or not isinstance(after, str):
        raise Malformed(counter)
    try:
        wish = parse_wish(word)
    except ValueError:
        raise Malformed(counter) from None
    waited_ms = claim if type(claim := message.get("waited")) is int else 0  # Never costs the move.
    warn = message.get("warn") is True
    codes, cards = message.get("cards"), frozenset[Card]()
    if isinstance(wish, Removal) and not (isinstance(codes, str) and (cards := _cards(codes))):
        raise Malformed(counter)
    return Input(counter, acknowledged, wish, cards, waited_ms, warn, since, tuple(after.split()))


@lru_cache(maxsize=1024)
def _cards(codes: str) -> frozenset[Card]:
    """Empty if any is unknown."""
    named = set(codes.split())
    if not named <= CARDS_BY_CODE.keys():
        return frozenset()
    return frozenset(CARDS_BY_CODE[code] for code in named)


_PLACE_SHIFT = 32  # A mark then stays below 2**53, where JavaScript's integers are exact.


class MovedOn(Exception):
    """Since the input was made, another page or the clock has moved, or rows have been lost."""


class Marks:
    """Tells whether a game has moved on from the board that an input was made on.

    A mark names a log by its last row's place and time. The time tells a row from the one that took
    its place after a backup was restored.
    """

    __slots__ = ("_marks", "_moved_at")  # Every open board has one.

    def __init__(self) -> None:
        self._marks = array("q", [0])  # By the log's length.
        self._moved_at: dict[str, int] = {}  # The log's length after each page's latest move.

    @property
    def latest(self) -> int:
        return self._marks[-1]

    def add(self, row: log.Row) -> None:
        self._marks.append(len(self._marks) << _PLACE_SHIFT | row.at_ms % 2**_PLACE_SHIFT)
        if row.action != log.NEW_OWNER and not isinstance(parse_action(row.action), Hint):
            self._moved_at[row.page] = len(self._marks) - 1

    def require(self, mark: int | None, *pages: str) -> None:
        """Raises MovedOn unless the log had that mark, and only those pages have moved since."""
        if mark is None:
            return
        length = mark >> _PLACE_SHIFT
        is_known = 0 <= length < len(self._marks) and self._marks[length] == mark
        if not is_known:
            raise MovedOn
        for page, moved_at in self._moved_at.items():
            if moved_at > length and page not in pages:
                raise MovedOn
