"""Lets threads that write at the same moment share a transaction. One alone never waits."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

T = TypeVar("T")


class SharedWrite(Generic[T]):
    """What arrives during one call of `store` makes the next."""

    def __init__(self, store: Callable[[list[T]], None]) -> None:
        self._store = store
        self._changed = threading.Condition()
        self._waiting: list[tuple[T, Future[None]]] = []
        self._is_storing = False

    def __call__(self, item: T) -> None:
        """Returns once the item is committed, or raises what stopped its whole batch.

        Call it outside any transaction, whose rollback would take the others' items along.
        """
        stored = Future[None]()
        with self._changed:
            self._waiting.append((item, stored))
            self._changed.wait_for(lambda: stored.done() or not self._is_storing)
            if stored.done():
                return stored.result()
            batch, self._waiting, self._is_storing = self._waiting, [], True
        try:
            self._store([each for each, _ in batch])
        except Exception as error:
            for _, each in batch:
                each.set_exception(error)
        else:
            for _, each in batch:
                each.set_result(None)
        with self._changed:
            self._is_storing = False
            self._changed.notify_all()
        return stored.result()
