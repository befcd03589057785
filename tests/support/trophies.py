"""The shelf and the news, as a visitor in the test's own process reads them."""

import re

from players.visitors import Visitor
from profiles.trophies import shelf_of
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.visitors import play

NEWS = "/me/trophies/news/"


def earned_in(markup):
    return set(re.findall(r'data-trophy="([\w-]+)" data-earned', markup))


def earned(visitor):
    """What My page would put on the shelf."""
    return {trophy.name for trophy in shelf_of(visitor.player)["earned"]}


def ask_for_news(visitor):
    return visitor.get(NEWS, headers={"HX-Request": "true"})


def news(visitor):
    found = re.search(r'data-trophy-news="(.*?)"', ask_for_news(visitor).text)
    return set(found[1].split()) if found else set()


def win_typed_deal(visitor):
    return play(visitor.game_at(f"/play/?deal={QUICK}"), *QUICK_LINE)


def player_of(guest):
    """Gives the guest a row, if need be."""
    return Visitor(None, guest.cookies["guest"].value).stored_player()
