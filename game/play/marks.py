"""Tells whether a game has moved on from the board that an input was made on.

A mark names a log by its last row's place and time. The time tells a row from the one that took
its place after a backup was restored.
"""

from array import array

from game.engine.moves import Hint, parse_action
from game.play import log

_PLACE_SHIFT = 32  # A mark then stays below 2**53, where JavaScript's integers are exact.


class MovedOn(Exception):
    """Since the input was made, another page or the clock has moved, or rows have been lost."""


class Marks:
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
        movers = {page for page, moved_at in self._moved_at.items() if moved_at > length}
        if not is_known or not movers.issubset(pages):
            raise MovedOn
