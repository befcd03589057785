import random

import pytest
from django.test import Client

from game import guide
from game.engine.deal import Deal
from game.engine.view import View
from game.models import Game
from game.solver.difficulty import win_rate
from game.solver.verdict import can_win
from players.models import Player
from tests.support.deals import ORDINARY, QUICK, QUICK_LINE, dealt
from tests.support.markup import socket_path, text_of
from tests.support.visitors import play


def new_deals(guest, count):
    for _ in range(count):
        guest.post("/play/new/")
    return list(Game.objects.values_list("deal", flat=True))


@pytest.mark.parametrize("path", ["/", "/daily/", "/leaderboard/", "/learn/", "/settings/"])
def test_fetching_a_page_stores_nothing(guest, path):
    guest.page(path)
    assert not Game.objects.exists()
    assert not Player.objects.exists()


def test_a_preview_of_a_deals_link_has_a_title_and_a_picture_and_stores_nothing(db):
    link = f"/play/?deal={ORDINARY.replace(' ', '%20')}"
    page = Client().get(link, headers={"accept-language": "en"})
    assert (page.status_code, Client().head(link).status_code) == (200, 200)
    assert 'property="og:title" content="Can you win this deal?"' in page.text
    assert 'property="og:image"' in page.text
    assert f'rel="canonical" href="http://testserver{link}"' in page.text
    assert (Player.objects.count(), Game.objects.count()) == (0, 0)


def test_the_socket_of_a_deals_link_deals_once_for_each_page(bot):
    path = socket_path(bot.get("/play/", deal=ORDINARY).text)
    for bad in (path.replace(b"QH".hex(), b"JS".hex()), "/ws/start/free/ff/1/"):
        assert bot.connect(f"{bad}?page=12345678").close_code() == 4404
    assert not Player.objects.exists()
    board = bot.sit(path)
    assert [board.cards[f"p{place}"] for place in range(21, 28)] == ORDINARY.split()[21:28]
    board.play("draw")
    assert bot.sit(path).status["moves"] == 1
    assert bot.deal(ORDINARY).status["moves"] == 0
    assert Game.objects.count() == 2


@pytest.mark.parametrize("slip", ["<b>", "JS", ""])
def test_a_bad_deal_in_an_address_starts_nothing_and_keeps_what_was_typed(guest, slip):
    deal = ORDINARY.replace("QH", slip)
    response = guest.get("/play/", {"deal": deal})
    assert response.status_code == 400
    assert " ".join(deal.split()) in text_of(response.text)
    assert not Game.objects.exists()


def test_the_front_page_resumes_the_game_until_it_is_won(guest):
    game = guest.game_at(f"/play/?deal={QUICK}")
    play(game, *QUICK_LINE[:3])
    assert 'data-moves="3"' in guest.page("/")
    play(game, *QUICK_LINE[3:])
    assert 'data-socket="/ws/start/free/"' in guest.page("/")


def test_a_slip_on_new_game_can_be_taken_back(guest):
    game = guest.game_at(f"/play/?deal={QUICK}")
    play(game, "draw")
    fragment = guest.post("/play/new/", headers={"hx-request": "true"}).text
    guest.post("/play/new/")
    assert guest.game_at("/") != game
    assert f"/play/{game.key}/resume/" in fragment
    assert f"/play/{game.key}/resume/" in guest.page("/")
    guest.post(f"/play/{game.key}/resume/")
    assert guest.game_at("/") == game


def test_free_play_deals_winnable_games(guest):
    deals = new_deals(guest, 16)  # A pure shuffle would pass once in several hundred runs.
    assert len(set(deals)) == 16
    assert all(can_win(dealt(deal)) for deal in deals)


def test_free_play_offers_levels(guest):
    guest.post("/settings/", {"theme": "auto", "back": "dunes", "level": "hard"})
    # The deals are random, so this allows six standard errors.
    rates = [win_rate(Deal.parse(deal), random.Random(1), 1000) for deal in new_deals(guest, 3)]
    assert all(0.16 < rate < 0.67 for rate in rates)


def test_a_pure_shuffle_deals_others_too(guest):
    guest.post("/settings/", {"theme": "auto", "back": "dunes", "pure_shuffle": "on"})
    # All sixty are winnable less than once in ten thousand million runs.
    assert not all(can_win(dealt(deal)) for _ in range(20) for deal in new_deals(guest, 3))


def test_the_guide_teaches_pair_king_draw_and_recycle_and_ends_in_a_win():
    state, taught = Game(deal=guide.DEAL, opening=guide.OPENING).first_state(), []
    first = View.of(state, 0)
    assert (first.left, first.stock_count) == (guide.FIRST_VIEW.left, guide.FIRST_VIEW.stock_count)
    while lesson := guide.Guide.display.lesson(View.of(state, 0)):
        taught.append(str(lesson.move))
        state = state.after(lesson.move, 0)
    assert " ".join(taught) == "p3+p4 p1 draw draw draw w+p5 recycle draw w+p2 draw w+p0"
    assert state.position.is_won
