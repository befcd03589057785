"""Lets short jobs on several threads run one after the other, and long ones overlap."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from time import monotonic


class _Turn:
    def __init__(self) -> None:
        self.ends_at = 0.0
        # Each is held until it has happened. An event would cost ten times as much.
        self.begun, self.finished = threading.Lock(), threading.Lock()
        self.begun.acquire()
        self.finished.acquire()


class Turns:
    """First come, first served. A job that outlasts its turn carries on beside the next."""

    def __init__(self, longest_s: float) -> None:
        self._longest_s = longest_s
        self._joining = threading.Lock()
        self._last: _Turn | None = None

    @contextmanager
    def take(self) -> Iterator[None]:
        turn = _Turn()
        with self._joining:
            ahead, self._last = self._last, turn
        if ahead:
            ahead.begun.acquire()
            ahead.finished.acquire(timeout=max(0, ahead.ends_at - monotonic()))
        turn.ends_at = monotonic() + self._longest_s
        turn.begun.release()
        try:
            yield
        finally:
            turn.finished.release()


class Line:
    """Turns for which ordinary jobs queue beforehand, so that an urgent one waits for few."""

    def __init__(self, longest_s: float) -> None:
        self._queue, self._turns = Turns(longest_s), Turns(longest_s)

    @contextmanager
    def take(self, *, is_urgent: bool) -> Iterator[None]:
        with nullcontext() if is_urgent else self._queue.take(), self._turns.take():
            yield
