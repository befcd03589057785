"""Database work for sockets, off the event loop.

Channels runs all such work on one shared thread, where a single slow query stalls every socket.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from asgiref.sync import sync_to_async
from django.db import connection

P = ParamSpec("P")
T = TypeVar("T")


class DatabaseThreads:
    def __init__(self, count: int, name: str) -> None:
        executor = ThreadPoolExecutor(count, thread_name_prefix=name)
        self._run = sync_to_async(_run, thread_sensitive=False, executor=executor)

    async def __call__(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        result: T = await self._run(lambda: work(*args, **kwargs))  # type: ignore[assignment]
        return result


def _run(work: Callable[[], object]) -> object:
    try:
        return work()
    finally:
        # PostgreSQL's connection goes back to the pool; SQLite's would be costly to reopen.
        if connection.vendor != "sqlite" or connection.errors_occurred:
            connection.close()


in_thread = DatabaseThreads(4, "socket-database")
