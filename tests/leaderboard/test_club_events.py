"""Races and tournaments that are started for a club."""

import re
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from leaderboard.clubs import events
from leaderboard.clubs.models import Event, Member
from players.models import Player
from races.models import Room
from races.tournaments.models import Tournament
from tests.leaderboard.test_clubs import joiner
from tests.support.clubs import finish_tournament
from tests.support.markup import invitation_in, socket_path
from tests.support.races import press
from tests.support.visitors import Visitor


@pytest.fixture
def club(guest, clock):
    address, invitation = guest.make_club("<b>Kontoret")
    return address, joiner(invitation, "Bo")


def called(nickname):
    member = Member.objects.get(nickname=nickname)
    return events.call_for(member.player_id, events.open_in([member.club_id])) is not None


def on_the_page(visitor, address):
    return len(re.findall("data-event=", visitor.page(address)))


def test_a_race_calls_those_who_are_not_in_it_for_as_long_as_someone_is(guest, club, clock):
    address, bo = club
    room = guest.post(f"{address}race/").url
    assert (called("Chefen"), called("Bo"), f'href="{room}"' in bo.page(address)) == (
        False,
        True,
        True,
    )
    clock.shift(timedelta(minutes=1))
    assert (called("Bo"), on_the_page(bo, address)) == (False, 0)
    press(bo, room, "join")
    assert (called("Bo"), on_the_page(bo, address)) == (False, 1)
    clock.shift(timedelta(days=31))
    call_command("prune")
    assert not Event.objects.exists()


def test_a_tournament_for_tomorrow_is_listed_and_calls_again_near_its_start(guest, club, clock):
    address, bo = club
    assert guest.post(f"{address}tournament/").url == Room.objects.get().screen_url
    assert (called("Chefen"), called("Bo")) == (False, True)
    tomorrow = timezone.now() + timedelta(days=1)
    Tournament.objects.update(starts_at=tomorrow)
    Room.objects.update(active_at=tomorrow)
    press(bo, Room.objects.get().get_absolute_url(), "join")
    clock.shift(timedelta(hours=23))
    assert (called("Bo"), "Thursday 11 June, 12:00" in bo.reads(address)) == (False, True)
    clock.shift(timedelta(minutes=50))
    assert (called("Chefen"), called("Bo")) == (True, True)
    Tournament.objects.update(is_locked=True)
    assert (called("Bo"), "Locked" in bo.reads(address)) == (False, True)
    Tournament.objects.update(finished_at=timezone.now())
    assert on_the_page(bo, address) == 0


def test_the_hall_of_fame_keeps_a_tournaments_winner_after_its_room_is_pruned(guest, club, clock):
    address, bo = club
    owner, member = Member.objects.all()
    tournament = finish_tournament(
        owner, {"player": member.player, "scores": [90]}, {"player": owner.player, "scores": [70]}
    )
    guest.post(f"{address}tournament/")
    clock.shift(timedelta(days=31))
    call_command("prune")
    page = guest.page(f"{address}hall-of-fame/")
    assert (page.count("data-tournament"), tournament.get_absolute_url() in page) == (1, True)
    assert "Bo 10 June 2026 90" in guest.reads(f"{address}hall-of-fame/")
    bo.post("/privacy/delete/")
    assert "A deleted player 10 June 2026 90" in guest.reads(f"{address}hall-of-fame/")


def test_a_member_cannot_call_the_club_without_end(guest, club, settings):
    settings.LIMITS = {"CLUB_EVENTS": 2}
    answers = [guest.post(club[0] + each).status_code for each in ("race/", "tournament/") * 2]
    assert (answers, Room.objects.count()) == ([302, 302, 429, 429], 2)


def test_only_a_members_pages_listen_and_that_follows_a_log_in(guest, club):
    address, bo = club
    laptop = Visitor().with_account("Bodil")

    def listens(visitor):
        page = visitor.page("/")
        assert socket_path(page).startswith("/ws/start/")
        return "club-call" in page

    assert (listens(laptop), listens(bo)) == (False, True)
    bo.log_in("Bodil")
    assert listens(laptop)
    guest.post(f"{address}delete/")
    assert not Player.objects.filter(is_in_a_club=True).exists()


@pytest.mark.postgres
def test_members_hear_of_a_tournament_at_once_and_a_stranger_does_not(new_bot):
    owner, member, stranger = new_bot(), new_bot(), new_bot()
    page = owner.post("/clubs/", name="<b>Kontoret", nickname="Chefen")
    member.post(invitation_in(page.text), nickname="Bo")
    stranger.post("/clubs/", name="Naboen", nickname="Ib")
    path = re.search(r'<club-call data-socket="(.*?)"', page.text)[1] + "&lang=en"
    call = member.connect(path)
    call.receive()
    owner.post(f"{page.url.path}tournament/")
    call.until(lambda: call.text("club-call") == "Join tournament From Chefen, <b>Kontoret")
    assert "Tournament 0 players · Started by Chefen" in call.text("club-events")
    outside = stranger.connect(path)
    outside.receive()
    assert outside.regions == {"club-call": ""}
