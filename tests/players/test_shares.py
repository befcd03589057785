"""No player can use up what their neighbours at one address need."""

from contextlib import suppress
from contextvars import copy_context

import pytest

from game.models import Game
from players.models import Player
from players.visitors import fingerprint
from realtime import limits
from tests.support.deals import QUICK
from tests.support.visitors import Visitor

BY_ADDRESS = [each for each in limits.ALL.values() if isinstance(each, limits.PerAddress)]
START = "/daily/2026-06-10/start/"

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture(autouse=True)
def _one_address():
    token = limits.address.set("192.0.2.1")
    yield
    limits.address.reset(token)


def granted(limit, player, tries):
    context, count = copy_context(), 0
    context.run(limits.player.set, player)
    for _ in range(tries):
        with suppress(limits.OverLimit):
            context.run(limit.spend)
            count += 1
    return count


@pytest.mark.parametrize("limit", BY_ADDRESS, ids=lambda limit: limit.name)
def test_a_player_gets_a_share_and_the_others_all_the_rest(limit):
    share = max(limit.default // 5, 10)
    assert granted(limit, "greedy", 2 * share) == share < limit.default
    others = range(limit.default // share + 1)
    assert sum(granted(limit, f"other{n}", share) for n in others) == limit.default - share


def test_one_guest_who_keeps_pressing_new_game_stops_nobody_else(guest, settings):
    settings.LIMITS = {"NEW_GAMES": 11}
    assert [guest.post("/play/new/").status_code for _ in range(12)] == [302] * 10 + [429] * 2
    assert Visitor().post("/play/new/").status_code == 302


def test_todays_daily_starts_unprepared_with_every_limit_used_up(guest, settings):
    settings.LIMITS = dict.fromkeys(["NEW_GAMES", "NEW_GUESTS", "SOLVER_JOBS", "SOLVER_QUEUE"], 0)
    assert guest.post("/solve/", {"deal": QUICK}).status_code == 429
    assert (guest.post(START).status_code, Game.objects.get().mode) == (302, "daily")


def test_the_daily_stores_made_up_guests_only_at_a_bounded_rate(guest, settings):
    settings.LIMITS = {"NEW_GUESTS": 1, "NEW_DAILY_GUESTS": 2}
    answers = [Visitor().post(START) for _ in range(5)]
    assert [each.status_code for each in answers] == [302, 302, 302, 429, 429]
    assert (Player.objects.count(), answers[-1]["Retry-After"]) == (3, "10")


@pytest.mark.parametrize(
    ("limit", "path"),
    [
        ("SIGN_UPS", "/accounts/signup/"),
        ("LOG_INS", "/accounts/login/"),
        ("WRONG_PASSWORDS", "/accounts/login/"),
        ("PASSWORD_RESETS", "/accounts/password/reset/"),
    ],
)
def test_the_account_forms_give_each_player_a_share(guest, settings, limit, path):
    settings.LIMITS = {limit: 11}

    def status(visitor, number):
        return visitor.post(path, {"login": f"name{number}", "password": "wrong"}).status_code

    assert granted(limits.ALL[limit], fingerprint(guest.cookies["guest"].value), 9) == 9
    assert [status(guest, number) for number in range(3)] == [200, 429, 429]
    assert [status(Visitor(), number) for number in range(2)] == [200, 429]
