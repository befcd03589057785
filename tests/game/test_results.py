import re

import pytest
from django.utils import timezone

from game.models import Game
from leaderboard.dailies import days
from storage.locks import RESTORED
from storage.models import Chore
from tests.support.bot import PASSWORD
from tests.support.deals import ORDINARY, QUICK, QUICK_LINE, UNWINNABLE, greedy_line
from tests.support.jobs import do_jobs
from tests.support.markup import socket_path, text_of
from tests.support.visitors import Visitor, play


def free_game(guest, deal=QUICK):
    return guest.game_at(f"/play/?deal={deal}")


def test_a_loss_leads_to_a_new_game_and_offers_its_review_and_playing_on(guest):
    game = free_game(guest, ORDINARY)
    result = play(game, *greedy_line(ORDINARY), "give-up").result()
    assert re.findall(r'class="button large" form="([^"]*)"', result) == ["new-game"]
    assert re.findall(r'(?:href|formaction)="/play/\w+/([\w-]+)/"', result) == ["review", "play-on"]


@pytest.mark.parametrize("is_solved_already", [False, True])
def test_a_deal_that_could_never_be_won_offers_no_mistake_and_no_playing_on(
    guest, is_solved_already
):
    game = free_game(guest, UNWINNABLE[0]["deal"])
    session = play(game, "draw", "give-up")
    if is_solved_already:
        guest.page(f"/play/{game.key}/solution/")
        do_jobs()
    for page in (session.result(), guest.page(f"/play/{game.key}/review/")):
        assert "could never be won" in page
        assert ("go wrong" in page, "/play-on/" in page) == (False, False)


def test_the_front_page_deals_anew_after_a_result_and_links_to_it(guest):
    game = free_game(guest)
    assert f'data-address="/play/{game.key}/"' in play(game, *QUICK_LINE).result()
    page = guest.page("/")
    assert socket_path(page) == "/ws/start/free/"
    assert "You won!" in guest.page(re.search(r'href="([^"]*)" data-last-result', page)[1])


def test_the_front_page_has_a_way_back_to_a_daily_only_while_its_clock_runs(guest, clock):
    play(free_game(guest), "draw")
    assert "way-back" not in guest.page("/")
    daily = guest.start(days.today())
    assert 'class="way-back" href="/daily/' in guest.page("/")
    play(daily, "give-up")
    assert "way-back" not in guest.page("/")


def test_a_paused_game_can_be_played_on_or_given_up(guest):
    game = free_game(guest)
    play(game, "draw", "pause")
    panel = re.search(r'id="panel">(.*?)</section>', guest.page("/"), re.DOTALL)[1]
    assert "Play on" in text_of(panel)
    assert "You gave up" in play(game, "give-up").result()


@pytest.mark.parametrize(
    ("page", "shown"),
    [
        ("/daily/", "/daily/"),
        ("/", "/play/closed/"),
        ("/learn/", "/play/closed/"),
        (f"/play/{'0' * 20}/", "/play/closed/"),
        ("//example.com/", "/play/closed/"),
    ],
)
def test_a_closed_board_says_why_and_deals_nothing_unasked(guest, page, shown):
    response = guest.get("/play/closed/", {"from": page}, follow=True)
    assert response.request["PATH_INFO"] == shown
    assert "logged out or deleted your data" in response.text


def test_a_closed_board_gives_its_real_reason_and_a_way_back_to_a_running_clock(guest, clock):
    def open_daily(visitor):
        game = visitor.start("2026-06-10")
        was = re.search(r'name="whose" value="(.+?)"', visitor.page("/privacy/"))[1]
        return f"/play/closed/?from=/daily/&game={game.key}&was={was}"

    laptop, other = Visitor(), Visitor()
    laptop.sign_up("Inge")
    other.sign_up("Bo")
    guest.log_in("Inge")
    closed = open_daily(guest)
    guest.log_out()
    assert "You were logged out, so the game was closed." in guest.reads(closed)
    guest.log_in("Bo")
    assert "You are now logged in as Bo, so the game was closed." in guest.reads(closed)
    guest.log_out()
    guest.log_in("Inge")
    new = dict.fromkeys(["password1", "password2"], "et nyt kodeord")
    laptop.post("/accounts/password/change/", {"oldpassword": PASSWORD, **new})
    page = guest.page(closed)
    assert "Your password was changed and you were logged out" in page
    assert "Its clock is still running." in page
    assert '<a class="button" href="/accounts/login/?next=/daily/">' in page
    guest.log_in("Inge", "et nyt kodeord")
    assert 'data-status="playing"' in guest.page(closed)
    laptop.post("/privacy/delete/", {"password": "et nyt kodeord"})
    assert "Your data has been deleted, so the game was closed." in guest.reads(closed)

    closed = open_daily(other)
    Game.objects.all().delete()
    assert "The site no longer stores it, so the game was closed." in other.reads(closed)
    Chore.objects.create(name=RESTORED, done_at=timezone.now())
    assert "restored from a backup, so the game was closed." in other.reads(closed)
