"""One player has one name in a club, and in its races and tournaments."""

import re
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.models import F
from django.utils import translation

from leaderboard.clubs.live import ClubCallSocket
from leaderboard.clubs.models import Club, Event, Placing
from players import notices
from profiles import lifecycle
from races.display.room_views import Presenter, Viewer
from races.models import Race, Room
from races.play import rounds
from races.tournaments.models import Tournament
from races.tournaments.running import AdvanceTournament
from tests.leaderboard.test_club_history import PAGES, WEDNESDAY, beat_the_owner, office  # noqa: F401
from tests.races.conftest import levels_dealt  # noqa: F401
from tests.support.clubs import finish_tournament
from tests.support.deals import QUICK_LINE
from tests.support.jobs import do_jobs
from tests.support.markup import text_of
from tests.support.races import own_game, press
from tests.support.visitors import Visitor, play

pytestmark = pytest.mark.usefixtures("transactional_db", "levels_dealt")


def race(club, room, host, *in_order):
    assert press(host, room, "start") == ""
    club.clock.shift(rounds.LEAD)
    for visitor in in_order:
        club.clock.shift(timedelta(seconds=4))
        play(own_game(visitor, room), *QUICK_LINE)
    do_jobs(rounds.SettleRace.name, AdvanceTournament.name)


def pushed_to(visitor):
    """What the sockets of the room and of its screen would send. A server reads it in Danish."""
    viewers = [Viewer(visitor.player.pk, "en", is_screen) for is_screen in (False, True)]
    with translation.override("da"):
        presenter = Presenter(Room.objects.get(), set(viewers))
        return " ".join(html for each in viewers for html in presenter.regions_for(each).values())


def invitation_to(visitor):
    socket = ClubCallSocket()
    socket.player, socket.query = visitor.player, {}
    with translation.override("en"):
        return text_of(socket.draw().regions[socket]["club-call"])


def results_of(visitor):
    """Each race's result and replay for the visitor, as a stranger would open them."""
    racers = visitor.player.games.values_list("racers__race__key", "racers")
    return [f"/race/result/{key}/{tail}" for key, pk in racers for tail in ("", f"{pk}/")]


def names_on(pages, *names):
    """For each page, which of these names it shows."""
    return {
        place: [name for name in names if re.search(f"{name}(?! B)", text)]
        for place, text in pages.items()
    }


def hide_former_member(club):
    settings = club.owner.page(f"{club.address}manage/")
    club.owner.post(re.search(r'formaction="([^"]*/hide/\d+/)"', settings)[1])
    del club.owner.cookies["messages"]  # Its receipt has the name.


@pytest.mark.postgres
def test_one_name_on_every_page_push_file_and_invitation_of_a_clubs_tournament(office):  # noqa: F811
    bodil, owner = office.join("Bodil"), office.owner
    every_name = (bodil.player.name, "Bodil", "Bodil B", "Turbo", "A player")
    room = bodil.post(f"{office.address}tournament/").url.removesuffix("screen/")
    assert invitation_to(owner) == "Join tournament From Bodil, Kontoret"
    assert 'name="nickname" value="Bodil"' in bodil.page(room)
    Tournament.objects.get().hosts.add(owner.player)
    Tournament.objects.update(round_count=2)
    result = Tournament.objects.get().get_absolute_url()

    def is_everywhere(name, *more):
        paths = [f"{room}screen/", f"{room}host/", result, f"{result}csv/", *first_race]
        pages = {path: owner.page(path) for path in {*paths, *more}} | {"push": pushed_to(owner)}
        assert names_on(pages, *every_name) == {each: [name] for each in pages}

    for each in (bodil, owner):
        press(each, room, "join")
    race(office, room, bodil, bodil, owner)
    first_race = results_of(bodil)
    assert "and in the club you are Turbo" in press(bodil, room, "join", nickname="Turbo")
    race(office, room, bodil, bodil, owner)
    fame = f"{office.address}hall-of-fame/"
    is_everywhere("Turbo", fame, office.address, *results_of(bodil))
    bodil.post(f"{office.address}manage/", {"nickname": "Bodil B"})
    bodil.post(f"{office.address}leave/")
    is_everywhere("Bodil B", fame)
    hide_former_member(office)
    is_everywhere("A player", fame)
    owner.post(f"{office.address}delete/")
    assert names_on({result: owner.page(result)}, *every_name, "Chefen") == {result: ["Chefen"]}


def test_a_clubs_race_has_its_nicknames_and_says_who_began_it(office):  # noqa: F811
    bodil, owner, outsider = office.join("Bodil"), office.owner, Visitor()
    office.join("Ib")
    room = bodil.post(f"{office.address}race/").url
    assert invitation_to(owner) == "Join race From Bodil, Kontoret"
    assert "has that nickname" in press(outsider, room, "join", nickname="ib")
    assert "you are Gæst" in press(outsider, room, "join", nickname="Gæst")
    assert "you are Chefen" in press(owner, room, "join", nickname="")
    race(office, room, bodil, bodil, owner, outsider)
    press(bodil, room, "ready")
    paths = [office.address, room, f"{room}screen/", *results_of(bodil)]
    pages = {path: owner.page(path) for path in paths} | {"push": pushed_to(owner)}
    assert names_on(pages, bodil.player.name, "Bodil") == {each: ["Bodil"] for each in pages}
    assert "Bodil is ready to race" in text_of(pages[paths[-1]])
    bodil.post(f"{office.address}leave/")
    assert "you keep the name" in press(bodil, room, "join", nickname="Turbo")
    Room.objects.update(active_at=F("active_at") - timedelta(days=31))
    call_command("prune")
    assert not Event.objects.exists()
    assert "Bodil won" in outsider.reads(Race.objects.get().get_absolute_url())


def test_a_nickname_that_was_promised_to_the_club_alone_stays_out_of_an_older_result(office):  # noqa: F811
    assert "anyone with a link to one of its races" in Visitor().reads(office.invitation)
    bodil = office.join("Bodil")
    won = {"player": bodil.player, "scores": [90]}
    result = finish_tournament(office.owner.player.memberships.get(), won).get_absolute_url()
    Event.objects.update(shows_nicknames=False)
    bodil.post(f"{office.address}leave/")
    assert office.names("hall-of-fame/") == ["Bodil 10 June 2026"]
    assert "Bodil" not in office.owner.page(result)


def test_a_nickname_taken_between_races_is_on_the_earlier_result_and_outlasts_the_seat(office):  # noqa: F811
    ann, bo = office.owner, Visitor()
    room = ann.post("/race/").url
    press(bo, room, "join")
    race(office, room, ann, bo, ann)
    press(bo, room, "join", nickname="Turbo")
    bo.post(f"{room}leave/")
    assert 'name="nickname" value="Turbo"' in bo.page(room)
    Room.objects.all().delete()
    pages = {path: ann.page(path) for path in results_of(bo)}
    assert names_on(pages, bo.player.name, "Turbo") == {each: ["Turbo"] for each in pages}


@pytest.mark.postgres
def test_two_members_who_become_one_account_keep_a_row_each(office, clock):  # noqa: F811
    beat_the_owner(office, Visitor().with_account("Bodil"), clock)
    (phone := office.join("Mobil")).win(WEDNESDAY, clock, seconds=20)
    office.at("2026-07-01 09:00")
    phone.log_in("Bodil")
    tables = [["Mobil", "Bodil", "Chefen"]] * 3 + [["Mobil"]]
    assert office.everywhere() == tables
    assert phone.reads(office.address + PAGES[0]).count("(you)") == 1
    lifecycle.set_banned(phone.player, True)
    assert office.everywhere()[0] == ["A player", "A player", "Chefen"]
    lifecycle.set_banned(phone.player, False)
    phone.post(f"{office.address}leave/")
    phone.post(office.invitation, {"nickname": "Bodil"})
    assert office.everywhere() == tables
    hide_former_member(office)
    assert office.everywhere()[0] == ["A player", "Bodil", "Chefen"]
    Placing.objects.update(is_twin=False)  # As an earlier version left them.
    migration = import_module("leaderboard.migrations.0010_twins_and_starters")
    migration.mark_twins(apps, connection.schema_editor())
    assert sorted(office.everywhere()[0]) == ["A player", "Bodil", "Chefen"]


@pytest.mark.postgres
def test_a_banned_owners_club_and_nickname_are_kept_and_the_stand_in_is_told(office):  # noqa: F811
    bo, owner = office.join("Bo"), office.owner.player
    lifecycle.set_banned(owner, True)
    assert "“Kontoret” is yours now" in " ".join(notices.take(bo.player))
    lifecycle.change(owner, is_unlisted=True)
    assert "is yours now" not in " ".join(notices.take(bo.player))
    assert "has that nickname" in bo.post(f"{office.address}manage/", {"nickname": "chefen"}).text
    lifecycle.set_banned(owner, False)
    assert "“Kontoret” is no longer yours" in " ".join(notices.take(bo.player))
    lifecycle.set_banned(owner, True)
    assert "The club is kept for a banned member" in bo.reads(f"{office.address}leave/")
    bo.post(f"{office.address}leave/")
    office.owner.sign_up("Inge")
    office.join("Mobil").log_in("Inge")
    lifecycle.set_banned(office.owner.player, False)
    assert [each.nickname for each in Club.objects.get().members.all()] == ["Chefen"]


def test_one_save_stores_both_settings_or_neither_and_undoes_no_newer_change(office):  # noqa: F811
    office.join("Bo")
    path = f"{office.address}manage/"
    about = re.findall('name="about" value="(.*?)"', office.owner.page(path))

    def save(name, nickname):
        fields = {"name": name, "nickname": nickname, "about": about}
        page = office.owner.post(path, fields, follow=True).text
        return page, (Club.objects.get().name, office.owner.player.memberships.get().nickname)

    page, stored = save("Kantinen", "Bo")
    assert ("has that nickname" in page, 'value="Kantinen"' in page) == (True, True)
    assert stored == save("", "Kokken")[1] == ("Kontoret", "Chefen")
    assert "nothing new to save" in save("Kontoret", "Chefen")[0]
    page, stored = save("Kantinen", "Kokken")
    assert "Your nickname is saved. The club has its new name." in page
    assert stored == ("Kantinen", "Kokken")
    page, stored = save("Kontoret", "Kokken")
    assert ("is now called “Kantinen”" in page, stored) == (True, ("Kantinen", "Kokken"))
