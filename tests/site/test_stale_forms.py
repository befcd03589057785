"""Each route that takes a POST, from a page drawn for another player or before a change."""

import re
from copy import deepcopy
from datetime import timedelta
from urllib.parse import urljoin

import pytest
from django.urls import resolve

from game.models import Game
from leaderboard.clubs.models import Club, Member, Placing
from players.models import Device, Player
from players.stale_forms import NOTHING, TYPED
from pyramide_site.models import Announcement
from races.models import Room
from races.play import rounds
from races.tournaments.models import Tournament
from tests.races.conftest import levels_dealt  # noqa: F401
from tests.support.bot import PASSWORD
from tests.support.forms import (
    FORMS,
    PAGES,
    account,
    become_admin,
    club,
    everything_stored,
    hidden_fields,
)
from tests.support.markup import text_of
from tests.support.races import press
from tests.support.visitors import Visitor, play

TEXT_FIELD = re.compile(
    r'<(?:textarea|input)(?![^>]*type="(?:hidden|password|radio|checkbox|submit|number)")'
    r'[^>]* name="(\w+)"'
)
SEARCHES = {"code", "q"}  # Sent by GET.


class OpenPage:
    """A form on a page that was really drawn, which stays open while other things happen."""

    def __init__(self, me, path, fields=None, at=None):
        self.me, self.path, self.at = me, path, urljoin(path, at or path)
        self.html = me.page(self.at)
        self.fields = hidden_fields(self.html, path) | (fields or {})

    def press(self, browser=None, **headers):
        headers["referer"] = f"http://testserver{self.at}"
        return (browser or self.me).post(self.path, self.fields, follow=True, headers=headers)

    def refusal(self, browser=None, **headers):
        """What a press is told, after checking that it changed nothing."""
        Player.objects.update(notices=[])  # Any page would show and clear them.
        before = everything_stored()
        answer = self.press(browser, **headers)
        assert everything_stored() == before
        return text_of(answer.text)


def elsewhere(action, **fields):
    """A change by the same player in another tab. With no action, it is the same press."""
    return lambda page: page.me.post(urljoin(page.path, action), fields)


def log_in_elsewhere(page):
    page.me.sign_up("Ulla")


def try_again_elsewhere(page):
    page.me.post(page.path)
    play(Game.objects.last(), "draw")


def delete_the_club(_page):
    Club.objects.all().delete()


def rename_the_others(_page):
    Player.objects.update(name="Ulla")


def rejoin(_page):
    former = Placing.objects.get()
    Member.objects.create(club=former.club, player=former.player, nickname="Ib")


def change_address(_page):
    Player.objects.update(email="ulla@kabale.example")


def give_up_the_game(page):
    play(Game.objects.get(key=page.path.split("/")[2]), "give-up")


def begin_a_round(page):
    for word in ("join", "add-1", "start"):
        press(page.me, urljoin(page.path, ".."), word)


def begin_a_round_before_finish_is_pressed(page):
    begin_a_round(page)
    page.fields["do"] = "finish"


def begin_a_race(_page):
    room = Room.objects.get()
    rounds.start_as_host(room, room.seats.first().player)


def shut_out_elsewhere(page):
    Device.objects.filter(pk=page.path.split("/")[3]).update(state=Device.State.OUT)


def a_day_passes(page):
    page.clock.shift(timedelta(days=1))
    Player.objects.update(last_seen="2026-06-11")


# For each route that is about something: a change to that, and words of the answer.
CHANGES = {
    "play/KEY/resume/": (give_up_the_game, "That game has ended meanwhile"),
    "journey/NUMBER/again/": (try_again_elsewhere, "You have a newer try"),
    "journey/NUMBER/pass-over/": (elsewhere(""), "You were past step 1 already"),
    "challenge/KEY/": (lambda _: Game.objects.all().delete(), "no such challenge"),
    "daily/DAY/start/": (a_day_passes, "A new day began while that page was open"),
    "daily/DAY/no-clock/": (a_day_passes, "A new day began while that page was open"),
    "clubs/join/INVITATION/": (delete_the_club, "This invitation no longer works"),
    "clubs/KEY/race/": (delete_the_club, "You are not in this club"),
    "clubs/KEY/tournament/": (delete_the_club, "You are not in this club"),
    "clubs/KEY/manage/": (elsewhere("", name="Ulla"), "The club is now called “Ulla”"),
    "clubs/KEY/leave/": (lambda _: Member.objects.last().delete(), "leaving deletes the club"),
    "clubs/KEY/remove/NUMBER/": (
        lambda _: Member.objects.filter(nickname="Bo").update(nickname="Ulla"),
        "That member is now called Ulla",
    ),
    "clubs/KEY/hand-over/NUMBER/": (
        lambda _: Member.objects.filter(nickname="Bo").update(nickname="Ulla"),
        "That member is now called Ulla",
    ),
    "clubs/KEY/hide/NUMBER/": (rejoin, "its player is a member again"),
    "clubs/KEY/renew/": (elsewhere(""), "link has been renewed already"),
    "clubs/KEY/delete/": (lambda _: Club.objects.update(name="Ulla"), "is now called “Ulla”"),
    "race/CODE/host/": (begin_a_round_before_finish_is_pressed, "from before round 1"),
    "race/CODE/cancel/": (begin_a_round, "That tournament has begun"),
    "race/CODE/act/": (a_day_passes, "That room has expired"),
    "race/CODE/leave/": (begin_a_race, "A race has begun since you were asked"),
    "race/result/KEY/report/": (rename_the_others, "Nobody goes by that name any more"),
    "report/": (rename_the_others, "Nobody goes by that name any more"),
    "me/devices/NUMBER/shut-out/": (shut_out_elsewhere, "shut out already"),
    "me/devices/NUMBER/let-in/": (shut_out_elsewhere, "shut out already"),
    "device/SECRET/": (lambda page: Visitor().post(page.path), "has been used"),
    "accounts/signup/": (log_in_elsewhere, "You are now logged in as Ulla"),
    "accounts/login/": (log_in_elsewhere, "You are now logged in as Ulla"),
    "accounts/passkey/": (log_in_elsewhere, "You are now logged in as Ulla"),
    "accounts/recover/": (log_in_elsewhere, "You are now logged in as Ulla"),
    "me/devices/passkeys/NUMBER/let-in/": (elsewhere("../remove/"), "passkey has been removed"),
    "me/devices/passkeys/NUMBER/remove/": (elsewhere(""), "That passkey has been removed"),
    "me/devices/recovery-code/": (elsewhere("", password=PASSWORD), "has been made meanwhile"),
    "accounts/name/": (elsewhere("", name="Ulla"), "Your name has been changed to Ulla"),
    "accounts/email/": (change_address, "Your e-mail address has been changed"),
    "accounts/password/reset/key/UIDB36-KEY/": (
        lambda _: Player.objects.update(password="another"),
        "That link has been used",
    ),
    "admin/announcement/": (
        lambda _: Announcement.objects.create(pk=1, text="Ulla"),
        "The announcement now reads “Ulla”",
    ),
    # An account's page can't go stale. The test of a guest who logs in has the other.
    "privacy/delete/": None,
}


@pytest.mark.usefixtures("levels_dealt")
@pytest.mark.parametrize("route", FORMS)
def test_a_page_for_another_player_or_an_earlier_state_changes_nothing_and_is_told_why(
    site_with_mail, clock, route
):
    me, other = Visitor(), Visitor()
    page = OpenPage(me, *FORMS[route](me), at=PAGES.get(route))
    assert {*TEXT_FIELD.findall(page.html)} <= {*TYPED, *SEARCHES}
    other.sign_up("Åge")
    refusal = page.refusal(other)
    assert "You are now logged in as Åge, so nothing changed." in refusal
    assert all(text_of(page.fields[name]) in refusal for name in TYPED if name in page.fields)
    assert PASSWORD not in refusal

    assert (route in CHANGES) == (getattr(resolve(page.path).func, "about", NOTHING) is not NOTHING)
    if CHANGES.get(route):
        page.clock = clock
        change, words = CHANGES[route]
        change(page)
        assert words in page.refusal()


def test_the_privacy_page_follows_a_guest_into_their_account_and_not_out_again(guest):
    guest.make_club()
    hide = OpenPage(guest, "/privacy/listing/", {"hide": ""}, at="..")
    download = re.search(r'href="(/privacy/download/.*?)"', hide.html)[1]
    delete = OpenPage(guest, "/privacy/delete/", {"password": PASSWORD})
    assert guest.player.guest_key not in hide.html

    guest.sign_up("Inge")
    assert "You are now logged in as Inge. Nothing was changed." in delete.refusal()
    assert b"Inge" in guest.get(download).getvalue()
    assert "You are now hidden" in hide.press().text
    assert Player.objects.get().is_unlisted

    show = OpenPage(guest, "/privacy/listing/", {"show": ""}, at="..")
    guest.log_out()
    logged_out = "You were logged out, so nothing changed."
    assert logged_out in hide.refusal()
    assert logged_out in show.refusal(hx_request="true")
    assert logged_out in guest.get(download).text
    assert 'href="/accounts/login/?next=/privacy/"' in show.press().text

    guest.log_in("Inge")
    guest.handler.enforce_csrf_checks = True  # The log-in has changed the token.
    assert "You are now logged in as Inge, so nothing changed." in hide.refusal()
    guest.handler.enforce_csrf_checks = False
    guest.post("/privacy/delete/", {"password": PASSWORD})
    assert "Your data has been deleted, so nothing changed." in show.refusal()
    show.fields["whose"] = "æ"
    assert "That page had expired, so nothing changed." in show.refusal()


def test_a_newcomer_in_the_club_refuses_no_press(guest):
    address = club(guest)
    pages = [OpenPage(guest, f"{address}{action}/") for action in ("renew", "leave")]
    Visitor().post(Club.objects.get().invitation_path, {"nickname": "Cy"})
    assert "The club has a new link" in pages[0].press().text
    assert "You have left the club" in pages[1].press().text


def test_a_moderator_hides_no_name_but_the_one_that_was_shown(guest):
    become_admin(guest)
    other, path = Visitor(), "/admin/players/player/"
    asked = guest.post(path, {"action": "hide_name", "_selected_action": account(other).pk})
    other.post("/accounts/name/", {"name": "Ulla"})
    answer = guest.post(path, hidden_fields(asked.text, path))
    assert "One of those chosen is now called Ulla." in answer.text
    assert other.player.name == "Ulla"


def test_back_and_a_second_press_lead_to_what_was_made_only_while_it_stands(guest, clock):
    def made_by(page):
        browser = Visitor()
        browser.cookies = deepcopy(guest.cookies)
        return browser.post(page.path, page.fields)["Location"]

    new_club = OpenPage(guest, "/clubs/", {"name": "Familien", "nickname": "Mor"})
    race = OpenPage(guest, f"{(address := made_by(new_club))}race/", at="..")
    tournament = OpenPage(guest, "/race/tournament/", at="..")
    for page, outdate in (
        (race, lambda: clock.shift(timedelta(minutes=15))),
        (tournament, lambda: Tournament.objects.update(finished_at="2026-06-10 12:00Z")),
        (new_club, lambda: guest.post(f"{address}delete/")),
    ):
        first = made_by(page)
        assert made_by(page) == first
        outdate()
        second = made_by(page)
        assert (second != first, made_by(page)) == (True, second)


def test_the_club_is_said_to_be_invited_only_if_somebody_is(guest):
    address, invitation = guest.make_club()
    assert "Nobody else is in the club" in guest.post(f"{address}race/", follow=True).text
    Visitor().post(invitation, {"nickname": "Bo"})
    assert "The club is invited" in guest.post(f"{address}race/", follow=True).text
