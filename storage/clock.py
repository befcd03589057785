"""The server's time, in the whole milliseconds that the engine and the log count in.

A serving process notices when the system's clock is set, by comparing it with one that can't be.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

_EPOCH = datetime.fromtimestamp(0, UTC)
_MS = timedelta(milliseconds=1)
SMALLEST_JUMP_MS = 1000
LONGEST_READING_MS = 100
# A laptop's sleep is time that passes, and `time.monotonic` leaves it out on Linux and macOS.
_SINCE_BOOT = getattr(time, "CLOCK_BOOTTIME", getattr(time, "CLOCK_MONOTONIC", None))


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def to_ms(moment: datetime) -> int:
    return (moment - _EPOCH) // _MS


def from_ms(ms: int) -> datetime:
    return _EPOCH + ms * _MS


class Reading(NamedTuple):
    ms: int  # By the system's clock.
    jumped_ms: int  # How far that has been set ahead in all, while it was watched.


class Jump(NamedTuple):
    before: Reading
    after: Reading

    @property
    def ms(self) -> int:
        return self.after.jumped_ms - self.before.jumped_ms


def since_boot_ms() -> int:
    ns = time.monotonic_ns() if _SINCE_BOOT is None else time.clock_gettime_ns(_SINCE_BOOT)
    return ns // 1_000_000


class SystemClock:
    """Only a serving process watches it. Any other program takes the time as it is told."""

    def __init__(self) -> None:
        self.is_watched = False
        self.jumps: list[Jump] = []
        self._lock = threading.Lock()

    @contextmanager
    def watched(self) -> Iterator[None]:
        wall, self._boot = _both_clocks()
        self._last, self.is_watched = Reading(wall, 0), True
        try:
            yield
        finally:
            self.is_watched, self.jumps = False, []

    def read(self) -> Reading:
        if not self.is_watched:
            return Reading(time.time_ns() // 1_000_000, 0)
        with self._lock:
            (wall, boot), last = _both_clocks(), self._last
            step = (wall - last.ms) - (boot - self._boot)
            is_jump = abs(step) >= SMALLEST_JUMP_MS
            self._last, self._boot = Reading(wall, last.jumped_ms + step * is_jump), boot
            if is_jump:
                self.jumps.append(Jump(last, self._last))
            return self._last


def _both_clocks() -> tuple[int, int]:
    while True:  # A thread that is held up between the two would see a jump.
        boot, wall = since_boot_ms(), time.time_ns() // 1_000_000
        if since_boot_ms() - boot <= LONGEST_READING_MS:
            return wall, boot


system_clock = SystemClock()
