"""Repeats that carry no idempotency key, as from a script or a second tab."""

from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from threading import Barrier

import pytest
from django.db import connection

from players.models import Player
from tests.support.bot import PASSWORD
from tests.support.deals import QUICK
from tests.support.visitors import Visitor, said_by

pytestmark = pytest.mark.postgres


def in_a_row(send, browsers):
    return [send(browser) for browser in browsers]


def at_once(send, browsers):
    together = Barrier(len(browsers))

    def run(browser):
        together.wait()
        try:
            return send(browser)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(browsers)) as threads:
        return list(threads.map(run, browsers))


def twins(visitor):
    """The second request leaves before the first one's cookies arrive."""
    twin = Visitor()
    twin.cookies = deepcopy(visitor.cookies)
    return visitor, twin


@pytest.mark.parametrize("twice", [in_a_row, at_once])
@pytest.mark.parametrize("enter", [Visitor.sign_up, Visitor.log_in])
def test_signing_up_or_logging_in_twice_leaves_both_logged_in_with_the_games(guest, twice, enter):
    if enter is Visitor.log_in:
        Visitor().with_account("Inge")
    game = guest.game_at(f"/play/?deal={QUICK}")
    browsers = twins(guest)
    assert [each.url for each in twice(lambda each: enter(each, "Inge"), browsers)] == ["/", "/"]
    assert [each.player.games.get(is_current=True) for each in browsers] == [game, game]
    assert Player.objects.get().name == "Inge"


def test_a_repeated_sign_up_with_another_password_logs_nobody_in(guest):
    first, second = twins(guest)
    first.sign_up("Inge")
    fields = {"username": "Inge", "password1": "en anden kode", "password2": "en anden kode"}
    assert "That name is taken" in second.post("/accounts/signup/", fields).text


@pytest.mark.parametrize("twice", [in_a_row, at_once])
@pytest.mark.parametrize("has_account", [False, True])
def test_a_repeated_deletion_is_told_that_it_is_done(guest, clock, twice, has_account):
    def delete(browser):
        return browser.post("/privacy/delete/", {"password": PASSWORD})

    if has_account:
        guest.with_account("Inge")
    guest.win("2026-06-10", clock)
    guest.make_club()
    answers = [*twice(delete, twins(guest)), delete(guest)]  # The last has the new guest cookie.
    assert [each.url for each in answers] == ["/me/"] * 3
    assert all("is deleted" in said_by(each) for each in answers)
    assert not Player.objects.exists()
