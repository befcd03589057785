"""Leaving withdraws Ready, and nobody is rated for a race whose cards never reached them."""

from datetime import timedelta

import pytest

from races import rooms
from races.models import Race, Seat
from races.play import rounds
from tests.races.test_ratings import pair
from tests.support.deals import QUICK_LINE
from tests.support.jobs import do_jobs
from tests.support.races import (
    do,
    make_room,
    own_game,
    press,
    quick,
    rating_of,
    said_in_room,
)
from tests.support.visitors import Visitor, play

pytestmark = pytest.mark.usefixtures("transactional_db", "levels_dealt")
WAYS_TO_LEAVE = {
    "finds a new rival": quick,
    "makes a room": make_room,
    "makes a tournament": lambda ann: ann.post("/race/tournament/"),
    "joins a friend": lambda ann: make_room(Visitor(), ann),
}


@pytest.fixture
def rematch(clock):
    """Ann has won, and asked Bo for a rematch."""
    ann, bo = Visitor(), Visitor()
    address, (anns, bos) = pair(clock, ann, bo)
    play(anns, *QUICK_LINE)
    play(bos, "give-up")
    do(ann, address, "ready")
    return ann, bo, address


@pytest.mark.parametrize("way", WAYS_TO_LEAVE)
def test_going_elsewhere_withdraws_a_rematch(rematch, way):
    ann, bo, address = rematch
    WAYS_TO_LEAVE[way](ann)
    do(bo, address, "ready")
    do_jobs("start race")
    assert (Race.objects.count(), rating_of(ann)) == (1, 1742)


def test_going_back_to_an_earlier_room_withdraws_ready_but_a_tab_that_reconnects_does_not(clock):
    ann = Visitor()
    earlier, later = make_room(ann), make_room(ann)
    for seconds, is_ready in ((0, True), (20, False)):
        clock.shift(timedelta(seconds=seconds))
        press(ann, later, "ready")
        rooms.join(rooms.find(earlier), Seat.objects.first().player)
        assert Seat.objects.last().is_ready is is_ready


@pytest.mark.parametrize("bos_moves", [QUICK_LINE, ["give-up"]])
def test_neither_is_rated_if_the_cards_never_reached_one(rematch, clock, bos_moves):
    ann, bo, address = rematch
    do(bo, address, "ready")
    clock.shift(rounds.LEAD + timedelta(seconds=5))
    play(own_game(bo, address), *bos_moves)
    clock.shift(timedelta(minutes=2))
    do_jobs("settle race")
    assert (rating_of(ann), rating_of(bo)) == (1742, 1258)
    assert "Not rated, since a player never got the cards." in said_in_room(bo, address)


@pytest.mark.parametrize(("seconds", "bos_move"), [(2, "give-up"), (20, "draw")])
def test_nobody_can_watch_the_rival_first_and_then_take_up_the_race(
    rematch, clock, seconds, bos_move
):
    ann, bo, address = rematch
    do(bo, address, "ready")
    clock.shift(rounds.LEAD)
    play(own_game(bo, address), bos_move)
    clock.shift(timedelta(seconds=seconds))
    play(own_game(ann, address), *QUICK_LINE)
    assert Race.objects.latest("pk").unrated_for == "unseen"
    assert (rating_of(ann), rating_of(bo)) == (1742, 1258)


def test_leaving_before_the_cards_are_dealt_costs_nothing(rematch):
    ann, bo, address = rematch
    do(bo, address, "ready")
    ann.page(address)
    assert "counts as a loss" not in ann.reads(f"{address}leave/")
    ann.post(f"{address}leave/")
    assert (rating_of(ann), Race.objects.last().is_rated) == (1742, False)
