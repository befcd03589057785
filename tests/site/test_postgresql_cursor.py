"""It is used off the main thread only, so these run on another."""

import os
import socket

import pytest
from django.db import (
    DataError,
    IntegrityError,
    InterfaceError,
    OperationalError,
    connection,
    transaction,
)

from players.models import Player
from storage.threads import in_thread

pytestmark = [
    pytest.mark.skipif(connection.vendor != "postgresql", reason="It is PostgreSQL's own."),
    pytest.mark.django_db(transaction=True),
]


def ask(statement, *params):
    with connection.cursor() as cursor:
        cursor.execute(statement, params)
        return cursor.fetchall()


async def test_text_stays_text():
    text = "'; BEGIN; -- \\ %s Å 🂡"
    assert await in_thread(ask, "SELECT %s, %s", text, None) == [(text, None)]
    with pytest.raises(DataError):
        await in_thread(ask, "SELECT %s", "a\0b")


async def test_a_transaction_is_stored_whole_or_not_at_all():
    @transaction.atomic
    def store(*keys):
        for key in keys:
            Player.objects.create(guest_key=key)

    await in_thread(store, "a", "b")
    with pytest.raises(IntegrityError):
        await in_thread(store, "c", "a")
    stored = await in_thread(ask, "SELECT guest_key FROM players_player ORDER BY 1")
    assert stored == [("a",), ("b",)]


async def test_a_connection_that_breaks_without_a_word_is_an_outage():
    def break_and_ask():
        connection.ensure_connection()
        with socket.socket(fileno=os.dup(connection.connection.fileno())) as wire:
            wire.shutdown(socket.SHUT_RD)
        ask("SELECT pg_sleep(1)")

    with pytest.raises(OperationalError):
        await in_thread(break_and_ask)
    assert await in_thread(ask, "SELECT 1") == [(1,)]


async def test_a_closed_cursor_asks_nothing():
    def ask_too_late():
        with connection.cursor() as cursor:
            pass
        cursor.execute("SELECT 1")

    with pytest.raises(InterfaceError, match="cursor is closed"):
        await in_thread(ask_too_late)
