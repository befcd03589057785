"""One transaction for all that a form writes, which locks nothing until its first write.

`atomic` alone would take SQLite's write lock at once, and stop every move while the view reads,
hashes a password or waits. Within this one, a view's own `atomic` blocks are savepoints.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from django.db import Error, connection, transaction
from django.db.transaction import TransactionManagementError

from storage.sqlite import locking_at_first_write


class _Thread(threading.local):
    transaction: ExitStack | None = None
    savepoints = 0


_thread = _Thread()


@contextmanager
def begin() -> Iterator[None]:
    """Commits at the end, unless the block raises."""
    if not transaction.get_autocommit():  # As under Django's `TestCase`.
        with transaction.atomic():
            yield
        return
    with ExitStack() as stack:
        stack.enter_context(_lazy_atomic())
        _thread.transaction = stack
        try:
            yield
        finally:
            _thread.transaction = None


@contextmanager
def suspended() -> Iterator[None]:
    """For slow work. Commits what the form has written so far, which must be safe to repeat.

    Does nothing outside a form, or within a view's own `atomic` block.
    """
    if (stack := _thread.transaction) is None or _thread.savepoints:
        yield
        return
    _thread.transaction = None
    stack.close()
    try:
        yield
    finally:
        stack.enter_context(_lazy_atomic())
        _thread.transaction = stack


@contextmanager
def _lazy_atomic() -> Iterator[None]:
    transaction.set_autocommit(False)
    _thread.savepoints = 0
    try:
        with locking_at_first_write(), connection.execute_wrapper(_count_savepoints):
            try:
                with transaction.atomic(savepoint=False):  # Runs no SQL, but allows `on_commit`.
                    yield
                    if transaction.get_rollback():
                        raise TransactionManagementError("An error was caught outside `atomic`")
                transaction.commit()
            except BaseException:
                _roll_back()
                raise
    finally:
        transaction.set_autocommit(True)  # Runs the `on_commit` callbacks.


def _count_savepoints(execute: Callable[..., object], statement: str, *rest: object) -> object:
    _thread.savepoints += statement.startswith("SAVEPOINT") - statement.startswith("RELEASE")
    return execute(statement, *rest)


def _roll_back() -> None:
    try:
        transaction.rollback()
    except Error:
        connection.close()
