"""One transaction for all that a form writes, which locks nothing until its first write.

`atomic` alone would take SQLite's write lock at once, and stop every move while the view reads,
hashes a password or waits. Within this one, a view's own `atomic` blocks are savepoints.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from django.db import Error, connection, transaction
from django.db.transaction import TransactionManagementError

from storage import sqlite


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
    """Begins SQLite's transaction at the first write or savepoint, and counts the savepoints."""
    is_reading, _thread.savepoints = connection.vendor == "sqlite", 0

    def watch(execute: Callable[..., object], statement: str, *rest: object) -> object:
        nonlocal is_reading
        if is_reading and not statement.lstrip().startswith("SELECT"):
            held.enter_context(sqlite.queued())
            is_reading = False
            with connection.cursor() as cursor:
                cursor.execute("BEGIN IMMEDIATE")
        _thread.savepoints += statement.startswith("SAVEPOINT") - statement.startswith("RELEASE")
        return execute(statement, *rest)

    transaction.set_autocommit(False)
    try:
        with ExitStack() as held, connection.execute_wrapper(watch):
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


def _roll_back() -> None:
    try:
        transaction.rollback()
    except Error:
        connection.close()
