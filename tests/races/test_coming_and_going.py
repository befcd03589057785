"""Leaving a room, being called back to it, and pressing its buttons twice."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection

from game.models import LogRow
from races.models import Race, Racer, Room, Seat
from tests.support.deals import QUICK_LINE
from tests.support.markup import text_of
from tests.support.races import members_in
from tests.support.visitors import Visitor, play


def at_once(*requests):
    """Each is a visitor, a path and its fields. Returns the statuses."""
    together = Barrier(len(requests))

    def send(visitor, path, fields):
        tab = Visitor()
        tab.cookies.update(visitor.cookies)
        together.wait()
        try:
            return tab.post(path, fields).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(requests)) as threads:
        return set(threads.map(lambda request: send(*request), requests))


def test_leaving_a_started_race_asks_first_and_says_what_was_done(party):
    code, leave = party.address[6:-1], f"{party.address}leave/"
    party.race()
    asked = party.bo.post(leave, {"unless_racing": ""}, follow=True)
    assert f"Leave the race in room {code}?" in asked.text
    assert (Seat.objects.count(), LogRow.objects.count()) == (3, 0)
    done = party.bo.post(leave, follow=True)
    assert f"You have given up the race and left room {code}." in done.text
    assert "Still playing: Ann and Cy" in party.bo.reads(Race.objects.get().get_absolute_url())


def test_leaving_between_races_needs_no_question_and_says_so(party):
    done = party.bo.post(f"{party.address}leave/", {"unless_racing": ""}, follow=True)
    assert f"You have left room {party.address[6:-1]}." in done.text
    assert party.bo.get(f"{party.address}leave/").url == "/race/"


def test_a_saved_nickname_says_so_and_another_tabs_ready_leaves_it_alone(party):
    receipt = party.press(party.bo, "join", nickname="Bodil", saved_nickname="Bo")
    assert text_of(receipt) == "Saved. In this room you are Bodil."
    party.press(party.bo, "ready", nickname="Bo", saved_nickname="Bo")
    assert members_in(party.shows(party.bo))[1] == ("Bodil", "ready", 0)


def test_each_page_of_a_race_calls_its_reader_back_and_no_board_does(party):
    games = party.race()
    for game in games:
        play(game, *QUICK_LINE)
    result = Race.objects.get().get_absolute_url()
    own = [result, f"{result}{Racer.objects.first().pk}/", f"/play/{games[1].key}/review/"]
    when_ready = ["/race/", "/me/"]

    def calling(*paths):
        return [path for path in paths if "<race-call" in party.bo.page(path)]

    assert calling(*own, *when_ready) == own
    party.press(party.bo, "ready")
    assert calling(*own, *when_ready, "/", "/daily/") == own + when_ready
    assert "We fetch you when the race begins" in party.bo.reads(own[1])
    assert "Bo is ready to race" in party.ann.reads(own[1])
    assert "<race-call" not in Visitor().page(result)
    party.clock.shift(timedelta(minutes=2))
    assert calling(own[0], "/race/") == [own[0]]


def test_someone_ready_who_has_gone_elsewhere_is_told_that_the_race_began_without_them(party):
    party.press(party.cy, "ready")
    party.wait(20, party.ann, party.bo)
    party.press(party.ann, "start")
    assert "began without you" in party.cy.reads("/calendar/")
    assert "began without you" not in party.bo.reads("/calendar/")


@pytest.mark.parametrize("word", ["ready", "start"])
@pytest.mark.postgres
def test_everybody_pressing_twice_at_once_starts_one_race(party, word):
    pressing = party.all if word == "ready" else [party.ann]
    statuses = at_once(*[(each, f"{party.address}act/", {"do": word}) for each in pressing * 2])
    assert (statuses, Race.objects.count(), Racer.objects.count()) == ({302}, 1, 3)
    assert not Seat.objects.filter(is_ready=True).exists()


@pytest.mark.postgres
def test_everybody_leaving_twice_at_once_gives_each_game_up_once(party):
    party.race()
    statuses = at_once(*[(each, f"{party.address}leave/", {}) for each in party.all * 2])
    assert (statuses, LogRow.objects.count(), Race.objects.get().is_over) == ({302}, 3, True)


@pytest.mark.postgres
def test_racers_who_delete_their_data_at_once_each_leave_a_place(party):
    for game in party.race():
        play(game, "give-up")
    at_once(*[(each, "/privacy/delete/", {}) for each in (party.ann, party.bo) * 2])
    assert len(Race.objects.get().vacancies) == 2


@pytest.mark.postgres
def test_a_newcomer_who_presses_twice_at_once_gets_one_seat(party):
    joining, hurried = Visitor(), Visitor()
    requests = [(joining, f"{party.address}act/", {"do": "join"}), (hurried, "/race/quick/", {})]
    assert at_once(*requests * 2) == {302}
    assert (Seat.objects.count(), Room.objects.count()) == (5, 2)
