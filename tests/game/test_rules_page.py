"""The page of rules, and beginning a game from it."""

import re

import pytest

from game.engine.rules import CLASSIC, DANISH
from game.models import Game
from game.tips import WON_PERCENT
from players.models import Player
from tests.support.deals import QUICK
from tests.support.visitors import play


def current():
    return Game.objects.get(is_current=True)


def test_looking_stores_nothing(guest):
    assert guest.get("/play/begin/classic/", follow=True).redirect_chain == [("/rules/", 302)]
    assert guest.get("/play/begin/other/").status_code == 404
    assert not Player.objects.exists()


def test_the_page_needs_no_script_for_its_cards_and_gives_each_tip_its_figure(guest):
    page = guest.get("/rules/").text
    assert not re.search(r'data-draw="[^"]*"></i>', page)
    assert re.findall(r"(\d+)\s?%", page.partition('id="tips"')[2]) == [
        str(percent) for percent in WON_PERCENT.values()
    ]


@pytest.mark.parametrize("rules", [DANISH, CLASSIC])
def test_a_button_begins_a_game_by_its_rules(guest, rules):
    guest.post("/settings/", {"changed": "pure_shuffle", "pure_shuffle": "on"})
    assert guest.post(f"/play/begin/{rules}/").url == "/"
    assert (current().rules, Player.objects.get().preferences["rules"]) == (rules, rules.name)


def test_a_game_in_progress_goes_on_or_is_left_only_after_asking(guest):
    guest.post("/settings/", {"changed": "pure_shuffle", "pure_shuffle": "on"})
    going = play(guest.game_at(f"/play/?deal={QUICK}"), "draw").game
    assert guest.post("/play/begin/danish/").url == "/"
    question = guest.post("/play/begin/classic/").url
    assert guest.get(question).status_code == 200
    assert current() == going
    assert guest.post(question).url == "/"
    assert current().rules == CLASSIC
    assert f"/play/{going.key}/resume/" in guest.get("/").text
