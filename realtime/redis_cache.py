"""The cache in Redis, with the process's own memory standing in for it.

It holds rate limits and short-lived markers, so an outage loosens limits but stops no log-in.
"""

import time
from collections.abc import Callable
from functools import cache
from typing import Any

from django.core.cache.backends.redis import RedisCache
from redis import ConnectionPool, Redis, RedisError

from realtime.cache import MEMORY_OPTIONS, STAND_IN, Memory

RETRY_S = 2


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
        return getattr(Memory(STAND_IN, MEMORY_OPTIONS), method.__name__)(*args, **kwargs)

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
