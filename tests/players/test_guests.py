import re

import pytest
from django.utils import translation

from players import names
from players.models import Player
from tests.support.deals import QUICK
from tests.support.visitors import Visitor

DAYS_400 = 400 * 24 * 3600


def test_the_cookie_lasts_400_days_from_each_visit(guest):
    first, second = (guest.get(path).cookies["guest"].copy() for path in ("/", "/leaderboard/"))
    assert first["max-age"] == second["max-age"] == DAYS_400
    assert second["httponly"]


def test_a_return_after_a_year_resumes_the_game(guest, clock):
    game = guest.game_at(f"/play/?deal={QUICK}")
    clock.shift(399 * 24 * 3600)
    assert guest.game_at("/") == game


def test_a_log_in_lasts_from_the_latest_visit_too(guest, clock):
    guest.sign_up("Inge")
    for _ in range(3):
        clock.shift(300 * 24 * 3600)
        assert "You are playing as Inge" in guest.reads("/")


def test_a_guest_keeps_the_name_they_were_first_shown(guest):
    name = re.search(r"playing as <b>(\w+ \w+ \d\d)</b>", guest.page("/"))[1]
    guest.post("/play/new/")
    assert Player.objects.get().name == name


@pytest.mark.parametrize("language", ["da", "en"])
def test_every_generated_name_is_one_that_could_be_stored(language):
    with translation.override(language):
        generated = {names.guest_name(f"{number:x}") for number in range(1024)}
    assert len(generated) == 1024
    for name in generated:
        names.validate_name(name)
        assert names.looks_generated(name)


@pytest.mark.parametrize(
    ("first", "then", "name"), [("en", "da", "Honest Camel 11"), ("da", "en", "Ærlig Kamel 11")]
)
def test_a_generated_name_is_in_the_guests_language_and_stays(guest, first, then, name):
    guest.cookies["guest"] = "0" * 32
    for language in (first, then):
        guest.post("/language/", {"language": language})
        guest.post("/play/new/")
        assert Player.objects.get().name == name


def test_the_cookie_itself_is_never_stored(guest):
    guest.post("/play/new/")
    assert guest.cookies["guest"].value not in str(Player.objects.values().get())


@pytest.mark.parametrize("cookie", ["", "x", "' OR 1=1"])
def test_a_mangled_cookie_is_replaced(guest, cookie):
    guest.cookies["guest"] = cookie
    assert len(guest.get("/").cookies["guest"].value) == 32


def test_settings_are_kept_for_each_player(guest):
    guest.post("/settings/", {"theme": "dark", "back": "lotus", "four_colours": "on"})
    root = guest.page("/").split("<head>")[0]
    for chosen in ('data-back="lotus"', 'data-four-colours="on"', 'data-theme="dark"'):
        assert chosen in root
    assert 'data-back="dunes" data-buzz="on"' in Visitor().page("/")


def test_a_setting_that_does_not_exist_changes_nothing(guest):
    assert guest.post("/settings/", {"theme": '"><b>', "back": "lotus"}).status_code == 400
    assert 'data-back="dunes"' in guest.page("/")
