"""Saving the player and the home screen are each offered once, on an occasion."""

import html
import re
from datetime import timedelta

from players.keys.models import RecoveryCode
from players.models import Player
from profiles import offers
from tests.support.trophies import player_of
from tests.support.visitors import Visitor

A_DAY, HTMX = timedelta(days=1), {"HX-Request": "true"}
ON_A_PHONE = "/me/offer/?occasion=club&installable=1"


def offered(visitor, address=ON_A_PHONE):
    return "".join(re.findall('data-offer="(.*?)"', visitor.get(address, headers=HTMX).text))


def asks_at(markup):
    found = re.search(r'hx-get="([^"]*occasion[^"]*)"', markup)
    return found and html.unescape(found[1])


def test_the_third_day_in_a_row_is_an_occasion(guest, clock):
    asked = []
    for day in (10, 11, 12):
        asked.append(asks_at(guest.win(f"2026-06-{day}", clock).result()))
        clock.shift(A_DAY)
    assert asked[:2] == [None, None]
    assert [offered(guest, asked[2]) for _ in range(2)] == ["save", ""]


def test_so_is_making_a_club_but_not_joining_one(guest):
    address, invitation = guest.make_club()
    assert offered(guest, asks_at(guest.page(address))) == "save"
    assert asks_at(Visitor().join_club(invitation, "Bo").page(address)) is None


def test_each_comes_once_on_a_day_of_its_own_and_only_where_it_fits(guest, clock):
    player_of(guest)
    clock.shift(A_DAY)
    assert guest.get(ON_A_PHONE).status_code == 204  # As a link or a preview asks.
    assert offered(guest, "/me/offer/?occasion=none") == ""
    assert [offered(guest), offered(guest)] == ["save", ""]
    clock.shift(A_DAY)
    assert offered(guest, "/me/offer/?occasion=club") == ""
    assert offered(guest) == "home-screen"
    clock.shift(A_DAY)
    guest.sign_up("Inge")
    assert offered(guest) == ""
    assert guest.download()["player"]["offers"] == {
        "save": "2026-06-11",
        "home-screen": "2026-06-12",
    }


def test_a_saved_player_is_offered_only_the_home_screen_and_not_on_their_first_day(guest, clock):
    with_code, account = Visitor(), Visitor().with_account("Inge")
    player_of(guest).passkeys.create(credential_id="a")
    RecoveryCode.objects.create(player=player_of(with_code), digest="a")
    saved = (guest, with_code, account)
    assert [offered(each) for each in (*saved, Visitor())] == [""] * 4
    clock.shift(A_DAY)
    assert [offered(each) for each in saved] == ["home-screen"] * 3


def test_of_two_tabs_that_ask_at_once_one_gets_it(guest):
    tabs = [player_of(guest), Player.objects.get()]
    assert [offers.take(each, fits_home_screen=True) for each in tabs] == ["save", None]


def test_my_page_leads_to_both_and_the_reminder_and_says_whether_a_guest_is_saved(guest):
    player = player_of(guest)
    page = guest.page("/me/")
    for address in ("/me/devices/", "/me/home-screen/", "/me/reminder/"):
        assert f'href="{address}"' in page
    assert "Save your player" in page
    player.passkeys.create(credential_id="a")
    assert "Save your player" not in guest.page("/me/")
