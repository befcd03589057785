"""The one way to write: a transaction that takes its locks in the same order as every other."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import reduce
from itertools import groupby
from operator import or_
from typing import Any, TypeVar

from django.db import connection, transaction
from django.db.models import Model, QuerySet

from storage.sqlite import writer_lock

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


def _queryset(rows: Rows) -> QuerySet[Any]:
    return rows if isinstance(rows, QuerySet) else QuerySet(rows._meta.model).filter(pk=rows.pk)


def _rank(rows: QuerySet[Any]) -> int:
    return LOCK_ORDER.index(rows.model._meta.label)
