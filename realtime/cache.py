"""The cache in the process's own memory: for rate limits and short-lived markers."""

import sched
import time
from contextlib import suppress
from typing import Any

from django.core.cache.backends.base import DEFAULT_TIMEOUT
from django.core.cache.backends.locmem import LocMemCache

SET_BACK_S = 5
STAND_IN = "redis-is-down"
MEMORY_OPTIONS = {"OPTIONS": {"MAX_ENTRIES": 100_000}}


expiries = sched.scheduler(time.time)


def forget_forever() -> None:
    while True:
        before = time.time()
        time.sleep(1)
        forget(since=before)


def forget(since: float) -> None:
    global expiries
    if time.time() < since - SET_BACK_S:  # Every window would last until the clock got there again.
        expiries = sched.scheduler(time.time)
        for name in ("", STAND_IN):
            Memory(name, MEMORY_OPTIONS).clear()
    expiries.run(blocking=False)


class Memory(LocMemCache):
    """LocMemCache keeps an expired key until it is asked for, and ours hold visitors' addresses."""

    def add(
        self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: Any = None
    ) -> bool:
        if is_new := super().add(key, value, timeout, version):
            self._evict_after(timeout, key, version)
        return is_new

    def set(
        self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: Any = None
    ) -> None:
        super().set(key, value, timeout, version)
        self._evict_after(timeout, key, version)

    def _evict_after(self, timeout: Any, key: str, version: Any) -> None:
        if expiry := self.get_backend_timeout(timeout):
            expiries.enterabs(expiry, 0, self.has_key, (key, version))

    def count(self, key: str, window_s: int) -> int:
        """Increments a counter, which expires `window_s` after its first increment."""
        while not self.add(key, 1, window_s):
            with suppress(ValueError):  # The window ended between the two calls.
                return self.incr(key)
        return 1
