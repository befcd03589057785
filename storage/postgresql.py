"""A deadline on our side for every call to PostgreSQL.

Behind a proxy that still acknowledges packets, no TCP or statement timeout ever fires.
"""

import socket
import threading
import time
from contextlib import suppress
from functools import cache
from typing import Any, Self

import psycopg
from django import db
from psycopg.pq import TransactionStatus

DEADLINE_S = 5
COMMAND_DEADLINE_S = 900  # For the main thread, where migrations and backups run.
WATCH_EVERY_S = 0.5
_open: set["Connection"] = set()


class Connection(psycopg.Connection[Any]):
    """A watchdog shuts the socket of an overdue call, which then raises OperationalError."""

    called_at, patience_s = 0.0, DEADLINE_S

    @classmethod
    def connect(cls, *args: Any, **kwargs: Any) -> Self:
        _start_watchdog()
        connection = super().connect(*args, **kwargs)
        connection.begin_call()
        _open.add(connection)
        # The server may never hear that we have given up, and must not keep our locks.
        connection.execute(f"SET idle_in_transaction_session_timeout = '{2 * DEADLINE_S}s'")
        # Or a query that we have given up would wait on for its lock, and keep its connection.
        with suppress(psycopg.errors.InvalidParameterValue):  # A server on Windows can't check.
            connection.execute("SET client_connection_check_interval = '1s'")
        return connection

    def begin_call(self) -> None:
        is_command = threading.current_thread() is threading.main_thread()
        self.called_at = time.monotonic()
        self.patience_s = COMMAND_DEADLINE_S if is_command else DEADLINE_S

    def cursor(self, *args: Any, **kwargs: Any) -> Any:
        self.begin_call()
        return super().cursor(*args, **kwargs)

    def commit(self) -> None:
        self.begin_call()
        super().commit()

    def rollback(self) -> None:
        self.begin_call()
        super().rollback()


def connect_apart() -> Connection:
    """A connection to the site's database, outside the pool."""
    return Connection.connect(autocommit=True, **db.connection.get_connection_params())


def why_unreachable() -> str | None:
    """The pool says only that it timed out; a connection of our own is told why."""
    try:
        connect_apart().close()
    except psycopg.Error as cause:
        return str(cause).strip()
    return None


@cache
def _start_watchdog() -> None:
    threading.Thread(target=_watch, name="postgresql-watchdog", daemon=True).start()


def _watch() -> None:
    while True:
        time.sleep(WATCH_EVERY_S)
        for connection in list(_open):
            if connection.closed:
                _open.discard(connection)
            elif connection.info.transaction_status != TransactionStatus.ACTIVE:
                connection.called_at = time.monotonic()  # One cursor may make many calls.
            elif time.monotonic() > connection.called_at + connection.patience_s:
                with (
                    suppress(OSError, psycopg.Error),  # It closed meanwhile.
                    socket.socket(fileno=socket.dup(connection.fileno())) as wire,
                ):
                    wire.shutdown(socket.SHUT_RDWR)
