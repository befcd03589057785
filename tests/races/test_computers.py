"""Computers in quick races and in rooms."""

import re
from datetime import timedelta

import pytest

from game.computers import COMPUTERS
from players.models import Player
from races import rooms
from races.models import ComputerRacer, Race, Room
from races.play import rounds
from races.ratings.models import Rating
from tests.support.deals import QUICK_LINE
from tests.support.jobs import do_jobs
from tests.support.markup import codes_in, listed, text_of
from tests.support.races import (
    do,
    in_room,
    make_room,
    own_game,
    press,
    quick,
    record_of,
    said_in_room,
    seek_rival,
    take_seat,
)
from tests.support.trophies import player_of
from tests.support.visitors import Visitor, play

pytestmark = pytest.mark.usefixtures("transactional_db", "clock", "levels_dealt")


def wait_in_room(visitor, address, clock, seconds):
    """With the page open, which renews the seat's lease."""
    clock.shift(timedelta(seconds=seconds))
    do(visitor, address, "join")
    do_jobs("send computer")


def rated(value, deviation=60):
    visitor = Visitor()
    Rating.objects.create(player=player_of(visitor), value=value, deviation=deviation)
    return visitor


def test_a_computer_steps_in_after_five_seconds_alone(clock):
    ann = Visitor()
    address = quick(ann)
    assert "If nobody comes in a moment, you race Bastet (computer)" in ann.reads(address)
    wait_in_room(ann, address, clock, 4)
    assert not Race.objects.exists()
    wait_in_room(ann, address, clock, 1)
    page = ann.page(address)
    assert re.search(r"(?s)data-rival [^>]*data-computer.*?img/computers/4\..*?</figure>", page)
    assert 'data-rated="true"' in page
    assert Player.objects.count() == 1


@pytest.mark.parametrize("how", ["never loads", "is closed", "is opened again much later"])
def test_nobody_is_put_in_a_race_unless_their_page_is_waiting_for_it(clock, how):
    ann = Visitor()
    address = seek_rival(ann)
    if how == "is closed":
        rooms.renew(Room.objects.get(), [Player.objects.get().pk], rooms.LINGER)
    clock.shift(timedelta(seconds=5))
    do_jobs()
    if how == "is opened again much later":
        wait_in_room(ann, address, clock, 60)
        assert "as soon as somebody comes" in said_in_room(ann, address)
    assert not Race.objects.exists()


def test_someone_who_waits_for_a_person_gets_no_computer_and_takes_anybody(clock):
    ann = rated(900)
    address = seek_rival(ann)
    assert quick(ann, person="") == address
    wait_in_room(ann, address, clock, 10)
    assert not Race.objects.exists()
    assert seek_rival(rated(2300)) == address


def test_the_nearest_waiting_person_is_taken_and_a_distant_one_is_left():
    weak, strong = seek_rival(rated(1100)), seek_rival(rated(1700))
    assert weak != strong
    assert seek_rival(rated(2300)) not in (weak, strong)
    assert seek_rival(Visitor()) == strong  # A newcomer's rating is vague enough for either.
    assert seek_rival(rated(1250)) == weak


def test_two_who_are_far_apart_meet_when_one_asks_for_a_person():
    weak, strong = rated(1000), rated(2000)
    address = seek_rival(weak)
    seek_rival(strong)
    assert quick(strong, person="") == address
    assert (Race.objects.get().is_rated, Room.objects.filter(is_waiting=True).count()) == (True, 0)


@pytest.mark.parametrize(("rating", "name"), [(100, "Bes"), (1660, "Anubis"), (3000, "Thot")])
def test_the_button_races_the_nearest_computer_at_once_and_only_once(rating, name):
    ann = rated(rating)
    address = seek_rival(ann)
    assert 'data-action="computer"' in in_room(ann, address)
    assert [press(ann, address, "computer") for _ in range(2)] == ["", ""]
    assert ComputerRacer.objects.get().computer.short_name == name
    assert seek_rival(ann) == address


def test_a_live_rival_who_came_first_takes_the_computers_place():
    ann = Visitor()
    address = seek_rival(ann)
    seek_rival(Visitor())
    do(ann, address, "computer")
    assert (Race.objects.count(), ComputerRacer.objects.count()) == (1, 0)


def test_its_game_is_played_back_and_gives_away_neither_cards_nor_its_time(clock):
    ann = Visitor()
    address = seek_rival(ann)
    do(ann, address, "computer")
    computer, result = ComputerRacer.objects.get(), Race.objects.get().get_absolute_url()
    clock.shift(rounds.LONE_LEAD + timedelta(milliseconds=computer.actions()[4][1]))
    assert re.search(r"Bastet \(computer\) \d+ cards 5 moves", said_in_room(ann, address))
    watched = Visitor().page(address) + ann.page(result)
    assert (codes_in(watched), "data-ms" in watched) == ([], False)
    assert ann.get(f"{result}computer/4/").status_code == 404

    clock.shift(timedelta(milliseconds=computer.ms))
    assert f'data-rank="1" data-ms="{computer.ms}"' in in_room(ann, address)
    play(own_game(ann, address), *QUICK_LINE)
    page = ann.page(result)
    assert "Bastet (computer) won" in text_of(page)
    assert re.findall(r'<tr data-rank="(\d)"[^>]*data-computer', page) == ["1"]
    assert "Bastet (computer)’s game" in ann.reads(f"{result}computer/4/")
    assert "No. 2 of 2" in record_of(ann)


def test_nobody_waits_for_a_slower_computer(clock):
    ann = Visitor()
    address = seek_rival(ann)
    do(ann, address, "computer")
    clock.shift(rounds.LONE_LEAD + timedelta(seconds=5))
    play(own_game(ann, address), *QUICK_LINE)
    shown = in_room(ann, address)
    assert "You won the race!" in shown
    assert [row.ms for row in listed(shown)] == [5000, ComputerRacer.objects.get().ms]


def test_a_host_races_the_computers_that_they_add_unrated(clock):
    ann = Visitor()
    address = make_room(ann)
    for word in ("add-1", "add-8", "add-8", "add-5", "drop-5", "drop-5", "ready"):
        assert press(ann, address, word) == ""
    clock.shift(rounds.LEAD + timedelta(seconds=5))
    play(own_game(ann, address), *QUICK_LINE)
    page = ann.page(address)
    assert [row.name[:4] for row in listed(page)[1:]] == ["Thot", "Bes "]
    assert re.findall(r'<tr data-computer data-points="(\d)"', page) == ["1", "2"]
    assert ('data-rated="false"' in page, Rating.objects.exists()) == (True, False)


def test_someone_who_is_ready_alone_starts_when_a_computer_is_added():
    ann = Visitor()
    address = make_room(ann)
    do(ann, address, "ready")
    press(ann, address, "add-2")
    do_jobs()
    assert ComputerRacer.objects.get().number == 2


def test_only_a_private_rooms_host_adds_computers_and_nobody_passes_for_one():
    ann, bo = Visitor(), Visitor()
    address = make_room(ann, bo)
    assert "Only the host" in press(bo, address, "add-1")
    assert "host who adds" in press(bo, address, "computer")
    assert "no sense" in press(ann, address, "add-9")
    assert "has that name" in press(bo, address, "join", nickname="thot (Computer)")
    assert "can’t be added" in press(bo, quick(bo), "add-1")
    assert list(Room.objects.values_list("computers", flat=True)) == [[], []]


def test_computers_take_seats_and_give_them_up_to_people():
    ann = Visitor()
    address = make_room(ann)
    for name in "ABCD":
        take_seat(Room.objects.get(), name)
    refusals = [press(ann, address, f"add-{number}") for number in COMPUTERS]
    assert ["full" in each for each in refusals] == [False] * 7 + [True]
    assert press(Visitor(), address, "join") == ""
    do(ann, address, "start")
    assert (ann.page(address).count("data-rival "), ComputerRacer.objects.count()) == (12, 6)
