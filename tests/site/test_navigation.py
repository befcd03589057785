import re

import pytest

from tests.support.deals import QUICK
from tests.support.races import make_room
from tests.support.visitors import play


def marked(guest, path):
    """The links in the menu that are marked as current, and how."""
    menu = guest.get(path, follow=True).text.partition('<details class="menu">')[2]
    return re.findall(r'href="([^"?]*)[^>]* aria-current="(\w+)"', menu.partition("</details>")[0])


def test_each_section_is_marked_on_its_own_page(guest):
    paths = "/ /daily/ /race/ /solve/ /leaderboard/ /clubs/ /calendar/ /me/ /learn/ /settings/"
    for path in (*paths.split(), "/rules/", "/privacy/", "/accounts/login/"):
        assert marked(guest, path) == [(path, "page")]


def test_a_section_is_marked_on_the_pages_beneath_it(guest, clock):
    free = play(guest.game_at(f"/play/?deal={QUICK}"), "give-up").game
    sections = {
        f"/play/{free.key}/": "/",
        f"/play/{free.key}/review/": "/",
        f"/challenge/{free.key}/": "/",
        f"/play/{guest.win('2026-06-10', clock).game.key}/review/": "/daily/",
        "/daily/2026-06-01/": "/daily/",
        "/leaderboard/week/": "/leaderboard/",
        "/calendar/2026-06/": "/calendar/",
        "/accounts/name/": "/me/",
        "/accounts/signup/": "/accounts/login/",
        guest.make_club()[0]: "/clubs/",
        make_room(guest): "/race/",
    }
    assert {path: marked(guest, path) for path in sections} == {
        path: [(section, "true")] for path, section in sections.items()
    }


@pytest.mark.parametrize("path", ["/", "/leaderboard/"])
def test_the_menu_logs_a_guest_in_and_an_account_out(guest, path):
    assert f'href="/accounts/login/?next={path}"' in guest.page(path)
    guest.sign_up("Inge")
    header = guest.page(path).partition("</header>")[0]
    assert 'href="/accounts/logout/"' in header
    assert "/accounts/login/" not in header


def test_the_footer_lets_a_guest_choose_a_name(guest):
    assert (
        '<a href="/accounts/name/">Choose your own name' in guest.page("/").partition("<footer")[2]
    )
