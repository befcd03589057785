"""Database work off the event loop.

Channels runs all such work on one shared thread, where a single slow query stalls every socket.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from asgiref.sync import sync_to_async
from django.db import InterfaceError, OperationalError, connection

from storage.sqlite import writer_lock

P = ParamSpec("P")
T = TypeVar("T")

# The database is down, locked or full, as opposed to being asked something wrong.
UNAVAILABLE = (OperationalError, InterfaceError)


class DatabaseThreads:
    def __init__(self, count: int, name: str) -> None:
        executor = ThreadPoolExecutor(count, thread_name_prefix=name)
        self._run = sync_to_async(with_connection, thread_sensitive=False, executor=executor)

    async def __call__(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """The work must be safe to run twice, since a lost connection may hide a commit."""
        result: T = await self._run(lambda: work(*args, **kwargs))
        return result


def reconnecting(work: Callable[[], T]) -> T:
    """After a restart or a failover, every pooled connection is dead. This replaces them at once.

    Django's own health checks find them one by one, with pauses that stall a request for seconds.
    """
    try:
        return work()
    except UNAVAILABLE as error:
        pool = getattr(connection, "pool", None)
        if pool is None:
            raise
        from psycopg_pool import PoolTimeout  # Late: it needs libpq, which SQLite's users may lack.

        if isinstance(error.__cause__, PoolTimeout):
            raise
        connection.close()
        pool.drain()
        return work()


def ping() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")


def ping_for_writing() -> None:
    """Changes nothing, but fails where a write would: on a read-only file, or on a standby."""
    with writer_lock(), connection.cursor() as cursor:
        cursor.execute("DELETE FROM django_migrations WHERE 1 = 0")


def with_connection(work: Callable[[], T]) -> T:
    """Runs the work in a long-lived thread, and releases that thread's connection."""
    try:
        return reconnecting(work)
    finally:
        # PostgreSQL's connection goes back to the pool; SQLite's would be costly to reopen.
        if connection.vendor != "sqlite" or connection.errors_occurred:
            connection.close()


# Enough for the waits to overlap when the database is far away.
in_thread = DatabaseThreads(10, "socket-database")
