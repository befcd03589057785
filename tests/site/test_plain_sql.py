import threading

import pytest
from django.db import connection, transaction
from django.utils import timezone

from game.models import Game
from leaderboard.models import Attempt
from players.account import privacy
from players.models import Player
from storage import sql

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="It is SQLite's own.")


def test_a_row_is_loaded_as_the_orm_loads_it(guest, clock):
    guest.win("2026-06-10", clock)
    privacy.change(Player.objects.get(), name='Å "\\ 🂡', preferences={"back": "lotus"})
    for model in (Player, Game, Attempt):
        expected = model.objects.get()
        with transaction.atomic():
            loaded = sql.load(model, "id = %s", expected.pk, lock=True)
        for field in model._meta.concrete_fields:
            assert repr(getattr(loaded, field.attname)) == repr(getattr(expected, field.attname))
        assert sql.load(model, "id = %s", 0) is None


def test_a_row_is_stored_as_the_orm_stores_it_unless_its_key_is_taken(db):
    fields = {"name": 'Å "\\ 🂡 %s', "preferences": {"back": "lotus"}, "joined_at": timezone.now()}
    Player.objects.create(guest_key="orm", **fields)
    player = Player(guest_key="plain", **fields)
    assert sql.insert(player)
    assert not sql.insert(Player(guest_key="plain"))
    by_orm, plain = Player.objects.order_by("pk").values()
    assert plain == by_orm | {"id": player.pk, "guest_key": "plain"}


@on_sqlite
def test_a_transaction_that_fails_lets_the_next_writer_in(transactional_db):
    with pytest.raises(ZeroDivisionError), transaction.atomic():
        Player.objects.create(guest_key=1 / 0)

    def write():
        with transaction.atomic():
            Player.objects.create(guest_key="next")
        connection.close()

    writer = threading.Thread(target=write)
    writer.start()
    writer.join()
    assert Player.objects.get().guest_key == "next"
