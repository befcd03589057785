"""Django's SQLite backend, with a queue for this process's transactions.

SQLite has one writer at a time, and the others sleep for ever longer and try again. Against a
steady stream of moves, a win could lose that lottery for a tenth of a second.
"""

import threading
from collections import defaultdict
from contextlib import ExitStack
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

# By file: the line, and the turn itself. Only the first in line waits for the turn, so whoever
# may skip the line waits for one transaction at most.
_locks = defaultdict[str, Any](lambda: (threading.Lock(), threading.Lock()))


class DatabaseWrapper(base.DatabaseWrapper):
    skips_the_line = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._held = ExitStack()

    def take_turn(self) -> ExitStack:
        """Closing the result ends it."""
        with ExitStack() as held:
            for lock in _locks[self.settings_dict["NAME"]][self.skips_the_line :]:
                if not lock.acquire(timeout=self.settings_dict["OPTIONS"]["timeout"]):
                    raise OperationalError("database is locked")
                held.callback(lock.release)
            return held.pop_all()

    def _start_transaction_under_autocommit(self) -> None:
        with self.take_turn() as held:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
            self._held = held.pop_all()

    def _set_autocommit(self, autocommit: bool) -> None:
        """Django calls this once a transaction has been committed or rolled back."""
        if autocommit:
            self._held.close()
        super()._set_autocommit(autocommit)  # type: ignore[misc]

    def _close(self) -> None:
        self._held.close()
        super()._close()  # type: ignore[misc]
