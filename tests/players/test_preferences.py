"""A page saves only the settings that were changed on it."""

import html
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from players.models import Player
from tests.support.visitors import Visitor

WHOLE_FORM = {"theme": "auto", "back": "dunes", "level": "any", "one_handed": ""}


def stored(guest):
    return guest.get("/settings/", headers={"Accept": "application/json"}).json()


def form_in(page):
    """What a browser without JavaScript would send if nothing were changed."""
    shown = html.unescape(re.search(r'name="shown" value="([^"]*)"', page)[1])
    inputs = re.findall(r'<input type="\w+" name="(\w+)"(?: value="([\w-]*)")?[^>]* checked', page)
    return {"shown": shown} | {name: value or "on" for name, value in inputs}


def test_a_page_that_was_already_open_keeps_what_another_has_saved(guest):
    form = form_in(guest.page("/settings/"))
    guest.post("/settings/", form | {"theme": "dark", "one_handed": "left"})
    guest.post("/settings/", form | {"sound": "on"})
    assert stored(guest).items() >= {"theme": "dark", "one_handed": "left", "sound": True}.items()


def test_a_setting_can_be_turned_off_again_and_only_that(guest):
    guest.post("/settings/", WHOLE_FORM | {"sound": "on", "values": "on", "one_handed": "left"})
    form = form_in(guest.page("/settings/"))
    del form["sound"]
    guest.post("/settings/", form | {"corner": "top-left"})
    assert stored(guest).items() >= {"sound": False, "values": True, "one_handed": ""}.items()


@pytest.mark.parametrize(
    ("hands", "corner"),
    [
        ({}, "top-left"),
        ({"left_handed": "on"}, "top-right"),
        ({"left_handed": "on", "one_handed": "left"}, "bottom-left"),
        ({"one_handed": "right"}, "bottom-right"),
    ],
)
def test_the_two_settings_for_hands_are_one_choice_of_the_stock_s_corner(guest, hands, corner):
    guest.post("/settings/", WHOLE_FORM | hands)
    assert form_in(guest.page("/settings/"))["corner"] == corner
    for chosen in ("bottom-left", "top-right", corner):
        guest.post("/settings/", {"changed": "corner", "corner": chosen})
        assert f'data-corner="{chosen}"' in guest.page("/")


def test_the_page_leaves_alone_what_it_does_not_offer(guest):
    kept = {"level": "hard", "pure_shuffle": True, "letters": True}
    guest.post("/settings/", WHOLE_FORM | kept)
    page = guest.page("/settings/")
    assert not any(f'name="{name}"' in page for name in kept)  # The cards are English anyway.
    guest.post("/settings/", form_in(page) | {"sound": "on"})
    assert stored(guest).items() >= (kept | {"sound": True}).items()


def test_a_page_that_names_its_changes_saves_those_even_if_they_are_as_it_was_drawn(guest):
    form = form_in(guest.page("/settings/"))
    guest.post("/settings/", form | {"theme": "dark", "sound": "on"})
    guest.post("/settings/", form | {"changed": "sound"})
    assert stored(guest).items() >= {"theme": "dark", "sound": False}.items()


@pytest.mark.postgres
def test_changes_that_are_sent_at_once_are_all_kept(guest):
    switches = ["sound", "values", "letters", "four_colours", "hide_clock", "pure_shuffle"]
    guest.post("/settings/", {"changed": "theme", "theme": "dark"})

    def turn_on(name):
        tabs[name].post("/settings/", {"changed": name, name: "on"})
        connection.close()

    tabs = {name: Visitor() for name in switches}
    for tab in tabs.values():
        tab.cookies["guest"] = guest.cookies["guest"].value
    with ThreadPoolExecutor(len(switches)) as threads:
        list(threads.map(turn_on, switches))
    assert Player.objects.get().preferences == {"theme": "dark"} | dict.fromkeys(switches, True)


def test_a_whole_form_turns_off_whatever_is_absent(guest):
    guest.post("/settings/", WHOLE_FORM | {"sound": "on", "level": "hard", "one_handed": "right"})
    guest.post("/settings/", {"theme": "dark", "back": "lotus"})
    expected = {"theme": "dark", "sound": False, "level": "any", "one_handed": ""}
    assert stored(guest).items() >= expected.items()


@pytest.mark.parametrize(
    "fields",
    [
        {"changed": "is_staff", "is_staff": "on"},
        {"changed": ["sound", "theme"], "sound": "on"},
        {"changed": "one_handed", "one_handed": "both"},
        {"shown": "theme=dark", "theme": "pink"},
        {"shown": "&" * 2000, "theme": "dark", "back": "lotus"},
    ],
)
def test_a_setting_that_does_not_exist_changes_nothing(guest, fields):
    assert guest.post("/settings/", fields).status_code == 400
    assert not Player.objects.exists()


def test_saving_says_so_and_back_fetches_the_page_again(guest):
    response = guest.post("/settings/", WHOLE_FORM, follow=True)
    assert "Your settings are saved." in response.text
    assert "no-store" in response.headers["Cache-Control"]
