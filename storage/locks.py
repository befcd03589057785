"""Locks over the whole site, for commands. Each is released if its holder dies."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

from django.db import OperationalError, connection
from filelock import FileLock, Timeout

from storage import sql

PATIENCE_S = 900
WATCH_S = 0.75  # How often a server looks for a restore.
RESTORED = "restore"  # The name of the `Chore` that has the time of the latest.
_PROBE_S = 0.2  # Far longer than another process's own probe holds the file.


class Lock(IntEnum):
    """The value is PostgreSQL's advisory key."""

    SCHEMA = 0x7079_7261
    RESTORE = 0x7079_7262

    @contextmanager
    def held(self) -> Iterator[None]:
        if connection.vendor == "sqlite":
            with self._file().acquire(timeout=PATIENCE_S):
                yield
            return
        from storage import postgresql  # Late: SQLite's users may lack libpq.

        # A transaction's lock, on its own connection. Behind PgBouncer, a session's would leak.
        with postgresql.connect_apart() as holder, holder.transaction():
            holder.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            deadline = time.monotonic() + PATIENCE_S
            attempt = f"SELECT pg_try_advisory_xact_lock({self.value})"
            while holder.execute(attempt).fetchone() != (True,):
                if time.monotonic() > deadline:
                    raise OperationalError("Another process is still migrating or restoring")
                time.sleep(0.2)
            yield

    def is_held(self) -> bool:
        if connection.vendor != "sqlite":
            return sql.fetch("SELECT pg_try_advisory_xact_lock_shared(%s)", self.value) != [(True,)]
        try:
            with self._file().acquire(timeout=_PROBE_S):
                return False
        except Timeout:
            return True

    def _file(self) -> FileLock:
        return FileLock(f"{connection.settings_dict['NAME']}.{self.name.lower()}.lock")
