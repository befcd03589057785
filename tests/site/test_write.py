"""`write`: the one place that opens transactions and orders their locks."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from django.apps import apps
from django.db import OperationalError, connection, transaction

from players.models import Player
from races.models import Room
from storage.transactions import LOCK_ORDER, lock, write

pytestmark = pytest.mark.postgres

ROOT = Path(__file__).parents[2]
NOT_SOURCE = {"storage", "tests", "bench", "tools"}
only_on_postgresql = pytest.mark.skipif(
    connection.vendor == "sqlite", reason="It has no row locks."
)


def test_only_storage_opens_transactions_and_locks_rows():
    packages = [each.parent for each in ROOT.glob("*/__init__.py")]
    files = [
        path for each in packages if each.name not in NOT_SOURCE for path in each.rglob("*.py")
    ]
    own_locking = re.compile(r"transaction\.atomic|import .*\batomic\b|select_for_update")
    assert ROOT / "races" / "models.py" in files
    assert [
        path
        for path in files
        if path.parent.name != "migrations" and own_locking.search(path.read_text("utf-8"))
    ] == []


def test_the_lock_order_names_real_models():
    assert tuple(apps.get_model(label)._meta.label for label in LOCK_ORDER) == LOCK_ORDER


def test_a_write_that_fails_stores_nothing(db):
    with suppress(ZeroDivisionError), write():
        Room.objects.create()
        raise ZeroDivisionError
    assert not Room.objects.exists()


def test_others_can_write_while_a_commit_runs_its_callbacks(transactional_db):
    def another_writer():
        with write():
            Room.objects.create()

    with write():
        transaction.on_commit(lambda: at_once(another_writer))
    assert Room.objects.count() == 1


@only_on_postgresql
def test_rows_that_deadlock_when_locked_as_named_do_not_in_a_write(transactional_db):
    room, player = Room.objects.create(), Player.objects.create(guest_key="key")

    def one_by_one(first, second):
        with write(first):
            lock(second)

    with pytest.raises(OperationalError, match="deadlock"):
        crossing(one_by_one, room, player)

    def together(first, second):
        with write(first, second):
            Room.objects.create()

    crossing(together, room, player)
    assert Room.objects.count() == 3


@only_on_postgresql
def test_rows_of_one_table_are_locked_in_one_query_by_id(db, django_assert_num_queries):
    with django_assert_num_queries(1) as queries:
        lock(Player(pk=2), Player(pk=1))
    assert re.search(r"ORDER BY \S+ ASC FOR NO KEY UPDATE", queries[0]["sql"])


def crossing(work, one, other):
    """Runs it both ways round. Neither takes a second lock until the other has one, or waits."""
    holding = []

    def pause_after_first_lock(execute, statement, *rest):
        result = execute(statement, *rest)
        if " FOR " in statement and threading.get_ident() not in holding:
            holding.append(threading.get_ident())
            with connection.cursor() as cursor:
                while len(holding) < 2 and not is_anybody_waiting(cursor):
                    pass
        return result

    def run(*rows):
        with connection.cursor() as cursor:
            cursor.execute("SET deadlock_timeout = '50ms'")
        try:
            with connection.execute_wrapper(pause_after_first_lock):
                work(*rows)
        finally:
            with connection.cursor() as cursor:
                cursor.execute("RESET deadlock_timeout")

    at_once(lambda: run(one, other), lambda: run(other, one))


def is_anybody_waiting(cursor):
    cursor.execute("SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))")
    return cursor.fetchone() is not None


def at_once(*works):
    def run(work):
        try:
            work()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(works)) as threads:
        list(threads.map(run, works))
