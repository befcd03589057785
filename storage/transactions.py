"""The one way to write: a transaction that takes its locks in the same order as every other."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import reduce
from itertools import groupby
from operator import or_
from typing import Any, TypeVar

from django.db import Error, connection, transaction
from django.db.models import Model, QuerySet
from django.db.transaction import TransactionManagementError

from storage.sqlite import queued, writer_lock

Found = TypeVar("Found", bound=QuerySet[Any, Any])
Rows = Model | QuerySet[Any]

# Transactions that lock tables in this order, and a table's rows by id, can't deadlock. A row that
# isn't listed, such as a seat or a membership, is changed only after the listed ones that own it.
# Work that needs an earlier lock than one that is held waits for `transaction.on_commit`.
LOCK_ORDER = (
    "storage.Heartbeat",
    "races.Room",
    "players.Player",
    "game.Game",
    "leaderboard.Attempt",
    "races.Race",
    "races.RatedRace",
    "races.Rating",
    "leaderboard.Club",
    "leaderboard.Band",  # These two are locked by the statements that count in them.
    "leaderboard.LeagueTie",
)


@contextmanager
def write(*rows: Rows) -> Iterator[None]:
    """A transaction, or a savepoint within one, that holds the locks of these rows.

    Name them in any order, as in `write(player, room)` or `write(Player(pk=player_id))`.
    On SQLite it holds the writer lock instead, which covers every row.
    """
    is_outermost = transaction.get_autocommit()
    with ExitStack() as queue:
        queue.enter_context(writer_lock())
        with transaction.atomic():
            if is_outermost:
                transaction.on_commit(queue.close)  # Before the other callbacks, which may be slow.
            lock(*rows)
            yield


def lock(*rows: Rows) -> None:
    """Adds locks to the `write` that is under way. Runs no query on SQLite."""
    if connection.features.has_select_for_update:
        for _, same_table in groupby(sorted(map(_queryset, rows), key=_rank), _rank):
            list(locked(reduce(or_, same_table)).values_list("pk"))


def locked(rows: Found, *, to_delete: bool = False, skip_busy: bool = False) -> Found:
    """Like `lock`, for rows that are also read: the query that reads them locks them.

    With `to_delete`, no new row can come to refer to them either.
    """
    rows = rows.select_for_update(of=["self"], no_key=not to_delete, skip_locked=skip_busy)
    return rows.order_by("pk")


@contextmanager
def snapshot(copied_to: str) -> Iterator[None]:
    """Reads PostgreSQL as of one moment, while one transaction writes to another database."""
    with transaction.atomic(), transaction.atomic(copied_to), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        yield


def write_to_copy(database: str) -> AbstractContextManager[None]:
    """A transaction in a file that nobody else has open, so it needs no locks."""
    return transaction.atomic(database)


def _queryset(rows: Rows) -> QuerySet[Any]:
    return rows if isinstance(rows, QuerySet) else QuerySet(rows._meta.model).filter(pk=rows.pk)


def _rank(rows: QuerySet[Any]) -> int:
    return LOCK_ORDER.index(rows.model._meta.label)


class _Thread(threading.local):
    transaction: ExitStack | None = None
    savepoints = 0


_thread = _Thread()


@contextmanager
def form_transaction() -> Iterator[None]:
    """One transaction for all that a form writes, which locks nothing until its first write.

    `write` would take SQLite's write lock at once, and stop every move while the view reads,
    hashes a password or waits. Within this one, a view's own `write` blocks are savepoints.
    """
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
def outside_form() -> Iterator[None]:
    """For slow work. Commits what the form has written so far, which must be safe to repeat.

    Does nothing outside a form, or within a view's own `write` block.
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
            held.enter_context(queued())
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
                        raise TransactionManagementError("An error was caught outside `write`")
                transaction.commit()
            except BaseException:
                try:
                    transaction.rollback()
                except Error:
                    connection.close()
                raise
    finally:
        transaction.set_autocommit(True)  # Runs the `on_commit` callbacks.
