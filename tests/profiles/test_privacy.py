import json
import re
import tracemalloc
from datetime import timedelta

import pytest
from django.apps import apps
from django.core.management import call_command

from game.models import Game
from players.models import Player
from storage import sql
from tests.support.bot import PASSWORD
from tests.support.deals import ORDINARY, QUICK, QUICK_LINE
from tests.support.visitors import Visitor, play

DAY = "2026-06-10"


def store_games(player, count, moves):
    games = Game.objects.bulk_create(
        Game(player=player, mode="free", deal=QUICK) for _ in range(count)
    )
    rows = [(game.pk, index, "draw", index, "", 0) for game in games for index in range(moves)]
    columns = ("game_id", "index", "action", "at_ms", "page", "counter")
    for start in range(0, len(rows), 5000):
        sql.insert_rows("game_logrow", columns, rows[start : start + 5000])


def test_a_hidden_player_is_on_no_public_list_but_stays_in_their_club(guest, clock):
    club, _ = guest.make_club()
    guest.post("/privacy/listing/", {"hide": ""})
    result = guest.win(DAY, clock).result()
    guest.sign_up("Inge")
    assert "chosen to be hidden" in result
    clock.shift(timedelta(days=2))
    public = [f"/leaderboard/{each}/" for each in (DAY, "week", "month", "all-time", "streaks")]
    assert ["Inge" in Visitor().page(path) for path in public] == [False] * 5
    assert 'data-points="20"' in guest.page(club)
    guest.post("/privacy/listing/", {"show": ""})
    assert ["Inge" in Visitor().page(path) for path in public] == [True] * 5


@pytest.mark.postgres
def test_a_download_holds_everything_but_secrets_and_unseen_cards(guest, clock):
    guest.with_account("Søren")
    guest.make_club('=1+1 "<b>')
    guest.win(DAY, clock)
    play(guest.game_at(f"/play/?deal={ORDINARY}"), "draw", "give-up")
    play(guest.game_at(f"/play/?deal={ORDINARY}"), "p24")
    data = guest.download()
    assert (data["player"]["name"], data["clubs"][0]["club__name"]) == ("Søren", '=1+1 "<b>')
    assert [game["deal"] for game in data["games"]] == [None, ORDINARY, None]
    assert [row["action"] for row in data["games"][0]["log"]] == QUICK_LINE
    assert (data["dailies"][0]["ms"], "md5$" in str(data)) == (60_000, False)
    assert Visitor().download() == {}


@pytest.mark.slow
def test_a_large_download_is_streamed_in_bounded_memory(guest):
    store_games(guest.game_at(f"/play/?deal={QUICK}").player, 300, moves=100)
    guest.get("/privacy/download/").close()  # So that no import is measured.
    tracemalloc.start()
    response = guest.get("/privacy/download/")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    games = json.loads(b"".join(response.streaming_content))["games"]
    assert [len(game["log"]) for game in games] == [0, *[100] * 300]
    assert peak < 3_000_000


@pytest.mark.postgres
def test_a_streamed_download_arrives_whole_from_the_real_server(bot):
    bot.sign_up("Inge")
    store_games(Player.objects.get(), 100, moves=100)
    response = bot.get("/privacy/download/")
    assert response.headers["Content-Type"] == "application/json"
    assert [len(game["log"]) for game in response.json()["games"]] == [100] * 100


def test_downloads_are_limited_for_each_player(guest):
    guest.with_account("Inge")
    other = Visitor().with_account("Bo")
    assert [guest.get("/privacy/download/").status_code for _ in range(6)] == [*[200] * 5, 429]
    assert other.get("/privacy/download/").status_code == 200


def test_deletion_names_whose_data_it_takes_and_takes_nobody_elses(guest):
    guest.with_account("Inge")
    page = guest.page("/privacy/delete/")
    assert "Delete everything about Inge?" in page
    assert "clubs, races and tournaments stay, without your name" in page
    stale = {"whose": re.search(r'name="whose" value="(.+?)"', page)[1], "password": PASSWORD}
    guest.log_out()
    assert "You were logged out, so nothing changed" in guest.post("/privacy/delete/", stale).text
    guest.sign_up("Bo")
    assert "now logged in as Bo, so nothing changed" in guest.post("/privacy/delete/", stale).text
    assert Player.objects.count() == 2


@pytest.mark.postgres
def test_deleting_needs_the_password_and_leaves_nothing(guest, clock):
    guest.with_account("Inge")
    guest.make_club()
    guest.win(DAY, clock)
    assert "not your password" in guest.post("/privacy/delete/", {"password": "forkert"}).text
    guest.post("/privacy/delete/", {"password": PASSWORD})
    ours = [
        model
        for model in apps.get_models()
        if model._meta.app_label in ("players", "game", "leaderboard")
    ]
    assert [model.__name__ for model in ours if model.objects.exists()] == ["DealTimes", "Daily"]
    assert "nothing stored about you" in guest.page("/privacy/")


def test_the_privacy_page_names_every_cookie_that_is_set(guest):
    guest.sign_up("Inge")
    guest.post("/language/", {"language": "en"})
    page = guest.page("/privacy/")
    assert set(re.findall("<code>(.*?)</code>", page)) == {*guest.cookies, "redirected"}


@pytest.mark.postgres
def test_pruning_takes_abandoned_guests_and_games_and_never_a_winner(guest, clock):
    winner, returning, account = Visitor(), Visitor(), Visitor()
    guest.start(DAY)
    winner.win(DAY, clock, seconds=1)  # Held back, but won.
    account.with_account("Inge")
    abandoned, current = (returning.game_at(f"/play/?deal={QUICK}") for _ in range(2))
    clock.shift(timedelta(days=89))
    call_command("prune")
    returning.page("/")
    assert (Player.objects.count(), Game.objects.count()) == (4, 4)
    clock.shift(timedelta(days=312))
    call_command("prune", "--dry-run")
    assert Player.objects.count() == 4
    call_command("prune")
    assert (Player.objects.count(), Game.objects.count()) == (3, 2)
    assert returning.game_at("/") == current != abandoned
    assert "Longest streak 1" in winner.reads("/me/")
