"""The cache: in the process's own memory, or in Redis with that memory standing in for it.

It holds only rate limits, so an outage makes them looser but stops nobody logging in.
"""

import sched
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from django.core.cache.backends.base import DEFAULT_TIMEOUT
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import ConnectionPool, Redis, RedisError

RETRY_S = 2
SET_BACK_S = 5
_STAND_IN = "redis-is-down"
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
        for name in ("", _STAND_IN):
            Memory(name, MEMORY_OPTIONS).clear()
    expiries.run(blocking=False)


class Memory(LocMemCache):
    """LocMemCache keeps an expired key until it is asked for, and ours hold visitors' addresses."""

    def add(
        self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: Any = None
    ) -> bool:
        if is_new := super().add(key, value, timeout, version):
            self._ask_after(timeout, key, version)
        return is_new

    def set(
        self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: Any = None
    ) -> None:
        super().set(key, value, timeout, version)
        self._ask_after(timeout, key, version)

    def _ask_after(self, timeout: Any, key: str, version: Any) -> None:
        if expiry := self.get_backend_timeout(timeout):
            expiries.enterabs(expiry, 0, self.has_key, (key, version))

    def count(self, key: str, window_s: int) -> int:
        """One more, in the window that began with the first."""
        while not self.add(key, 1, window_s):
            with suppress(ValueError):  # The window ended between the two calls.
                return self.incr(key)
        return 1


class SharedPool(ConnectionPool):
    """Django makes a cache object for each request and socket, and would make a pool for each."""

    @classmethod
    @cache
    def from_url(cls, url: str, **options: Any) -> Any:
        return super().from_url(url, **options)


class _Redis(RedisCache):
    def __init__(self, server: str, params: dict[str, Any]) -> None:
        options = params.get("OPTIONS", {})
        super().__init__(server, params | {"OPTIONS": options | {"pool_class": SharedPool}})
        self._counter_pool = SharedPool.from_url(server, **options)

    def count(self, key: str, window_s: int) -> int:
        """In one round trip, where `add` and `incr` take three."""
        key, both = self.make_key(key), Redis(connection_pool=self._counter_pool).pipeline()
        both.set(key, 0, ex=window_s, nx=True)
        both.incr(key)
        return int(both.execute()[-1])


def _or_memory(name: str) -> Callable[..., Any]:
    def call(self: "Cache", *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= Cache.down_until:
            try:
                return getattr(_Redis, name)(self, *args, **kwargs)
            except RedisError:
                Cache.down_until = time.monotonic() + RETRY_S
        return getattr(Memory(_STAND_IN, MEMORY_OPTIONS), name)(*args, **kwargs)

    return call


class Cache(_Redis):
    down_until = 0.0

    add = _or_memory("add")
    count = _or_memory("count")
    get = _or_memory("get")
    set = _or_memory("set")
    incr = _or_memory("incr")
    touch = _or_memory("touch")
    delete = _or_memory("delete")
    has_key = _or_memory("has_key")
