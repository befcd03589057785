"""Lets a subject keep what it has read from one drawing to the next."""

from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class News(Generic[T]):
    """Whose facts have changed since the last drawing, and what that drawing had read."""

    def __init__(self) -> None:
        self._changed: deque[int | None] = deque()  # Filled on the loop, and emptied in a thread.
        self._kept: tuple[T, object] | None = None

    def note(self, player_id: int | None) -> None:
        """None for anybody's, as after a missed push."""
        self._changed.append(player_id)

    def apply(
        self, read: Callable[[], T], update: Callable[[T, set[int]], None], period: object = None
    ) -> T:
        """Updates what was kept. It reads afresh after a failure, and in another `period`."""
        kept, self._kept = self._kept, None
        changed = {self._changed.popleft() for _ in range(len(self._changed))}
        if kept is None or kept[1] != period or None in changed:
            kept = read(), period
        else:
            update(kept[0], set(filter(None, changed)))
        self._kept = kept
        return kept[0]
