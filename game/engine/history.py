"""The positions that undo and redo move between."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from game.engine.moves import IllegalMove, Refusal
from game.engine.position import Position


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class _Stack:
    """Linked, so that a step costs the same in a game of any length."""

    top: Position
    rest: "_Stack | None"


class History(NamedTuple):
    now: Position
    past: _Stack | None = None
    future: _Stack | None = None

    def then(self, position: Position) -> "History":
        return History(position, _Stack(self.now, self.past))

    def undone(self) -> "History":
        if self.past is None:
            raise IllegalMove(Refusal.NOTHING_TO_UNDO)
        return History(self.past.top, self.past.rest, _Stack(self.now, self.future))

    def redone(self) -> "History":
        if self.future is None:
            raise IllegalMove(Refusal.NOTHING_TO_REDO)
        return History(self.future.top, _Stack(self.now, self.past), self.future.rest)

    def backwards(self) -> Iterator[Position]:
        """This position, then the one after each further undo."""
        yield self.now
        stack = self.past
        while stack is not None:
            yield stack.top
            stack = stack.rest
