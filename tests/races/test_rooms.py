import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection

from players.models import Player
from profiles.lifecycle import merge
from races import rooms
from races.models import Race, Room, Seat, new_code, read_code
from races.play import rounds
from tests.support.deals import QUICK
from tests.support.jobs import do_jobs
from tests.support.races import (
    members_in,
    take_seat,
)
from tests.support.visitors import Visitor


def members(party, viewer=None):
    return members_in(party.shows(viewer or party.bo))


@pytest.mark.parametrize(
    "typed",
    ["BCD234", "bcd 234", " b c d-2 3 4\n", "bcd\xa0234", "https://k.test/race/BCD234/#x"],
)
def test_a_code_is_read_whatever_its_case_and_spaces(typed):
    assert read_code(typed) == "BCD234"


def test_every_new_code_can_be_read_back():
    assert all(read_code(code) == code for code in (new_code() for _ in range(200)))


def test_a_typed_code_or_a_lower_case_link_leads_to_the_room(party):
    code = party.address.split("/")[2].lower()
    assert Visitor().get("/race/", {"code": f"{code[:3]} {code[3:]}"}).url == party.address
    assert Visitor().get(f"/race/{code}/").url == party.address


@pytest.mark.parametrize("typed", ["BCD234", "", "BCD23", "\x00", "<b>&" * 200, "ÆØÅ"])
@pytest.mark.postgres
def test_a_mistyped_code_says_so_and_stays_in_the_form(guest, typed):
    page = guest.get("/race/", {"code": typed})
    assert (page.status_code, "There is no room with that code" in page.text) == (404, True)
    assert ("<b>&" in page.text, page.context["code"]) == (False, typed)


def test_fetching_a_rooms_page_takes_no_seat_and_stores_nobody(party):
    assert "Ann" in Visitor().reads(party.address)
    assert (Seat.objects.count(), Player.objects.count()) == (3, 3)


def test_a_thirteenth_is_told_that_it_is_full_until_somebody_has_long_been_away(party):
    others = [take_seat(Room.objects.get(), "") for _ in range(8)] + [Visitor()]
    assert party.press(others[-1], "join") == ""
    late = Visitor()
    answer = late.get(party.address)
    assert (answer.status_code, "That room is full" in answer.text) == (409, True)
    assert "That room is full" in party.press(late, "ready")
    party.wait(80, party.ann, party.bo, *others)
    party.press(late, "join", nickname="Di")
    names = [name for name, *_ in members(party)]
    assert (len(names), "Di" in names, "Cy" in names) == (12, True, False)
    assert "your seat went to somebody else" in party.cy.reads("/race/")


def test_an_idle_room_expires_although_its_page_is_open(party):
    party.wait(7000)
    party.clock.shift(timedelta(seconds=200))
    assert "That room has expired" in party.ann.get(party.address).text
    assert "That room has expired" in party.press(party.ann, "ready")


def test_the_host_leaving_passes_the_room_on(party):
    assert "Only the host" in party.press(party.bo, "start") + party.press(party.bo, "hard")
    party.ann.post(f"{party.address}leave/")
    assert members(party) == [("Bo", "host", 0), ("Cy", "", 0)]
    assert party.press(party.bo, "start") == ""
    assert Race.objects.get().racers.count() == 2


def test_a_host_who_is_away_is_stood_in_for_until_they_return(party):
    party.wait(20, party.bo, party.cy)
    assert [marks for _, marks, _ in members(party)] == ["", "host", ""]
    party.press(party.ann, "join")
    assert [marks for _, marks, _ in members(party, party.ann)] == ["host", "", ""]


def test_a_race_starts_when_everybody_who_is_here_is_ready(party, levels_dealt):
    party.press(party.ann, "hard")
    for word in ("ready", "wait"):
        party.press(party.bo, word)
    party.press(party.ann, "ready")
    party.wait(20, party.ann, party.bo)
    assert not Race.objects.exists()
    party.press(party.bo, "ready")
    assert [racer.nickname for racer in Race.objects.get().racers.all()] == ["Ann", "Bo"]
    assert levels_dealt == ["hard"]


def test_nobody_races_alone(party):
    party.wait(20, party.ann)
    party.press(party.ann, "ready")
    assert "A race takes two" in party.press(party.ann, "start")
    assert not Race.objects.exists()


def test_a_bad_nickname_is_explained_and_changes_nothing(party):
    bad = {"ann": "has that name", "x" * 25: "at most 24", "B\u200bo": "can’t be seen"}
    for nickname, says in bad.items():
        assert says in party.press(party.bo, "ready", nickname=nickname)
    assert members(party)[1] == ("Bo", "", 0)


def test_ready_takes_a_typed_nickname_along(party):
    party.press(party.bo, "ready", nickname=" Lille  Bo ")
    assert members(party)[1] == ("Lille Bo", "ready", 0)


def test_a_double_click_on_ready_asks_for_no_rematch(party):
    party.race()
    party.press(party.cy, "ready")
    assert not Seat.objects.filter(is_ready=True).exists()


def test_a_nickname_stays_text(party):
    party.press(party.bo, "join", nickname="<img src=x>")
    party.race()
    page = party.ann.page(party.address)
    assert (page.count("&lt;img src=x&gt;"), "<img src=x>" in page) == (2, False)


def test_a_button_that_makes_no_sense_changes_nothing(party):
    assert "made no sense" in party.press(party.ann, "💩")
    assert "Select a valid choice" in party.ann.post("/race/", {"level": "any"}).text
    assert Room.objects.count() == 1


def test_logging_in_keeps_the_seat_and_the_race(party):
    game = party.race()[0]
    party.ann.sign_up("Anne")
    page = party.ann.page(party.address)
    assert game.socket_path in page
    assert members_in(page)[0] == ("Ann", "host", 0)


@pytest.mark.postgres
def test_logging_in_at_the_moment_of_the_start_takes_the_race_along(party):
    guest, room = Seat.objects.first().player, Room.objects.get()
    account = Player.objects.create_user("Anne", "x")
    with ThreadPoolExecutor(1) as other, rounds.starting(room):
        rounds.begin(room, QUICK, rooms.present(room))
        merging = other.submit(lambda: (merge(guest, account), connection.close()))
        time.sleep(0.2)  # For it to take what locks it can.
    merging.result()
    assert (account.games.count(), account.seats.count()) == (1, 1)


@pytest.mark.postgres
def test_pruning_forgets_old_rooms_and_keeps_their_results(party):
    party.race()
    party.clock.shift(timedelta(days=100))
    do_jobs()
    call_command("prune")
    assert not Room.objects.exists()
    assert len(party.ann.standings(Race.objects.get().get_absolute_url())) == 3
