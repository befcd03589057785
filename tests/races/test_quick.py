from datetime import timedelta

import pytest

from players.models import Player
from races import rooms
from races.models import Race, Room
from races.play import rounds
from races.play.quick import ghosts_for
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.jobs import do_jobs
from tests.support.markup import listed, text_of
from tests.support.races import (
    do,
    in_room,
    own_game,
    press,
    quick,
    said_in_room,
    seek_rival,
)
from tests.support.trophies import player_of
from tests.support.visitors import Visitor, play

pytestmark = pytest.mark.usefixtures("transactional_db", "clock", "levels_dealt")
NO_RECORDING = "There is no recording that you haven’t seen. Invite a friend with the link"


def offer_to(visitor, clock):
    address = seek_rival(visitor)
    clock.shift(timedelta(seconds=8))
    return address, said_in_room(visitor, address)


@pytest.fixture
def yesterdays_winner(clock):
    winner = Visitor().with_account("Åse")
    game = winner.start("2026-06-10")
    for move in QUICK_LINE:
        clock.shift(timedelta(seconds=3))
        game = play(game, move)
    clock.shift(timedelta(days=1))
    return winner


@pytest.mark.postgres
def test_two_are_paired_however_often_they_press_and_a_third_waits():
    ann, bo, cy = Visitor(), Visitor(), Visitor()
    address = quick(ann)
    assert "Looking for a rival" in ann.reads(address)
    assert [quick(each) for each in (ann, bo, bo, ann)] == [address] * 4
    assert own_game(ann, address).deal == own_game(bo, address).deal
    assert (quick(bo), quick(cy) == address) == (address, False)


@pytest.mark.parametrize("how", ["leaves", "closes the page", "vanishes"])
def test_nobody_is_paired_with_someone_who_has_gone(clock, how):
    ann = Visitor()
    address = seek_rival(ann)
    if how == "leaves":
        ann.post(f"{address}leave/")
    elif how == "closes the page":
        rooms.renew(Room.objects.get(), [Player.objects.get().pk], rooms.LINGER)
    else:
        clock.shift(timedelta(seconds=20))
    assert seek_rival(Visitor()) != address
    assert "Find a rival" in said_in_room(ann, address)


def test_strangers_cannot_write_to_each_other_through_a_nickname():
    ann = Visitor()
    address = seek_rival(ann)
    assert "their usual name" in press(ann, address, "join", nickname="Ring til mig")
    seek_rival(Visitor())
    page = Visitor().page(address)
    assert (page.count("data-member"), "Ring til mig" in page) == (2, False)


def test_with_no_recording_it_says_so_and_offers_the_link(clock):
    ann = Visitor()
    assert "recording" not in said_in_room(ann, seek_rival(ann))
    address, offer = offer_to(ann, clock)
    assert NO_RECORDING in offer
    assert "no recording" in press(ann, address, "ghost")
    assert not Race.objects.exists()


@pytest.mark.postgres
def test_a_ghost_is_a_real_win_played_back_and_labelled(clock, yesterdays_winner):
    ann = Visitor()
    address, offer = offer_to(ann, clock)
    assert "Race a recording" in offer
    press(ann, address, "ghost")
    clock.shift(rounds.LEAD + timedelta(seconds=7))
    page = ann.page(address)
    assert "Recording Åse 24 cards 2 moves" in text_of(page)
    assert "data-rank" not in page
    assert press(ann, address, "ghost") == ""  # A double click.
    clock.shift(timedelta(seconds=41))
    assert "1? Recording Åse 0:48.0 16 moves" in said_in_room(ann, address)
    clock.shift(timedelta(seconds=2))
    play(own_game(ann, address), *QUICK_LINE)
    page = in_room(ann, address)
    assert [(row.ms, row.is_own) for row in listed(page)] == [(48_000, False), (50_000, True)]
    assert "The recording won" in text_of(page)
    assert "1 Åse Recording" in text_of(page)
    assert "no recording" in press(ann, address, "ghost")  # That deal has been seen now.
    assert not Race.objects.get().is_rated
    assert not own_game(ann, address).is_fresh
    assert "data-race" not in yesterdays_winner.page("/me/")


def test_a_computer_leaves_time_to_take_up_a_recording(clock, yesterdays_winner):
    ann = Visitor()
    address = quick(ann)
    for seconds, races in ((19, 0), (1, 1)):
        clock.shift(timedelta(seconds=seconds))
        do(ann, address, "join")
        do_jobs("send computer")
        assert Race.objects.count() == races


def test_a_daily_that_is_still_open_is_no_ghost(clock):
    Visitor().win("2026-06-10", clock)
    clock.shift(timedelta(hours=12, minutes=30))
    assert NO_RECORDING in offer_to(Visitor(), clock)[1]


def test_a_deal_that_the_player_has_seen_is_no_ghost(clock, yesterdays_winner):
    replay = f"/leaderboard/2026-06-10/replay/{yesterdays_winner.player.attempts.get().pk}/"
    watcher, archivist, typist = visitors = Visitor(), Visitor(), Visitor()
    assert all(ghosts_for(player_of(each)) for each in visitors)
    watcher.head(replay)
    assert not watcher.player.sightings.exists()
    watcher.page(replay)
    archivist.post("/daily/2026-06-10/archive/")
    typist.post("/solve/", {"deal": QUICK})
    assert [ghosts_for(each.player) for each in (yesterdays_winner, *visitors)] == [[]] * 4
    watcher.sign_up("Anne")
    assert NO_RECORDING in offer_to(watcher, clock)[1]


def test_a_player_who_hides_is_no_ghost(clock, yesterdays_winner):
    yesterdays_winner.post("/privacy/listing/", {"hide": ""})
    assert NO_RECORDING in offer_to(Visitor(), clock)[1]


@pytest.mark.parametrize(("seconds", "is_offered"), [(40, True), (1, False)])
def test_a_win_at_a_persons_pace_is_a_ghost_once_its_race_is_over(party, seconds, is_offered):
    anns, *others = party.race()
    party.wait(seconds)
    play(anns, *QUICK_LINE)
    stranger = Visitor()
    address, offer = offer_to(stranger, party.clock)
    assert NO_RECORDING in offer
    for game in others:
        play(game, "give-up")
    party.wait(0)
    assert (press(stranger, address, "ghost") == "") is is_offered
    assert " Ann " not in said_in_room(stranger, address)  # A nickname stays in its room.


def test_a_live_rival_who_came_first_takes_the_ghosts_place(clock, yesterdays_winner):
    ann = Visitor()
    address, _ = offer_to(ann, clock)
    seek_rival(Visitor())
    press(ann, address, "ghost")
    assert [racer.is_ghost for racer in Race.objects.get().racers.all()] == [False, False]
