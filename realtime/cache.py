"""The cache: in the process's own memory, or in Redis with that memory standing in for it.

It holds rate limits and short-lived markers, so an outage loosens limits but stops no log-in.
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


class SharedPool(ConnectionPool):
    """Django makes a cache object for each request and socket, and would make a pool for each."""

    @classmethod
    @cache
    def from_url(cls, url: str, **options: Any) -> Any:
        return super().from_url(url, **options)


def _or_memory(method: Callable[..., Any]) -> Callable[..., Any]:
    def call(self: "Cache", *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= Cache.down_until:
            try:
                return method(self, *args, **kwargs)
            except RedisError:
                Cache.down_until = time.monotonic() + RETRY_S
        return getattr(Memory(_STAND_IN, MEMORY_OPTIONS), method.__name__)(*args, **kwargs)

    return call


class Cache(RedisCache):
    down_until = 0.0

    def __init__(self, server: str, params: dict[str, Any]) -> None:
        options = params.get("OPTIONS", {})
        super().__init__(server, params | {"OPTIONS": options | {"pool_class": SharedPool}})
        self._counter_pool = SharedPool.from_url(server, **options)

    @_or_memory
    def count(self, key: str, window_s: int) -> int:
        """In one round trip, where `add` and `incr` take three."""
        key, both = self.make_key(key), Redis(connection_pool=self._counter_pool).pipeline()
        both.set(key, 0, ex=window_s, nx=True)
        both.incr(key)
        return int(both.execute()[-1])

    add = _or_memory(RedisCache.add)
    get = _or_memory(RedisCache.get)
    set = _or_memory(RedisCache.set)
    incr = _or_memory(RedisCache.incr)
    touch = _or_memory(RedisCache.touch)
    delete = _or_memory(RedisCache.delete)
    has_key = _or_memory(RedisCache.has_key)
