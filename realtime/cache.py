"""A Redis cache that carries on in the process's own memory while Redis is down.

The cache holds only rate limits, so an outage makes them looser but stops nobody logging in.
"""

import time
from collections.abc import Callable
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache, RedisCacheClient
from redis import RedisError

RETRY_S = 2
MEMORY_OPTIONS = {"OPTIONS": {"MAX_ENTRIES": 100_000}}


def _or_memory(name: str) -> Callable[..., Any]:
    def call(self: "Cache", *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= Cache.down_until:
            try:
                return getattr(RedisCache, name)(self, *args, **kwargs)
            except RedisError:
                Cache.down_until = time.monotonic() + RETRY_S
        return getattr(LocMemCache("redis-is-down", MEMORY_OPTIONS), name)(*args, **kwargs)

    return call


class Cache(RedisCache):
    down_until = 0.0
    _clients: dict[str, RedisCacheClient] = {}

    def __init__(self, server: str, params: dict[str, Any]) -> None:
        super().__init__(server, params)
        # Django makes a cache object for each request and socket; they share one pool.
        if server not in self._clients:
            self._clients[server] = RedisCacheClient([server], **params.get("OPTIONS", {}))
        self._cache = self._clients[server]

    add = _or_memory("add")
    get = _or_memory("get")
    set = _or_memory("set")
    incr = _or_memory("incr")
    touch = _or_memory("touch")
    delete = _or_memory("delete")
    has_key = _or_memory("has_key")
