"""The shelf, the news of a trophy, and what happens to trophies along with their player."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from threading import Barrier

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from game.models import Game, Solution
from leaderboard.dailies import attempts
from leaderboard.models import Grant
from players.models import Player
from profiles import trophies
from profiles.trophies import TROPHIES
from tests.profiles.test_earning_trophies import store_daily_wins
from tests.support.deals import KNOWN, QUICK, QUICK_LINE
from tests.support.markup import text_of
from tests.support.server import ROOT
from tests.support.trophies import (
    NEWS,
    ask_for_news,
    earned,
    earned_in,
    news,
    player_of,
    win_typed_deal,
)
from tests.support.visitors import Visitor, copenhagen, play

DAY = "2026-06-10"
OF_A_DAILY = {"first-win", "first-daily", "clean-daily"}


def test_each_trophy_has_a_picture_of_its_own_and_a_title_that_fits_a_line():
    assert len({(ROOT / "templates" / each.picture).read_text() for each in TROPHIES}) == 25
    for language in ("da", "en"):
        with translation.override(language):
            assert max(len(each.title) for each in TROPHIES) <= 18


def test_a_newcomer_sees_three_outlines_and_gets_no_row_by_looking(guest):
    in_view, folded_away = guest.page("/me/").split('id="trophies"')[1].split("<details>")
    assert re.findall('data-trophy="(.*?)">', in_view) == ["first-win", "first-daily", "first-step"]
    assert folded_away.count("data-trophy=") == len(TROPHIES) - 3
    assert (ask_for_news(guest).status_code, Player.objects.count()) == (204, 0)


def test_a_trophy_is_announced_once_and_only_to_a_result(guest):
    session = win_typed_deal(guest)
    assert (NEWS in session.result(), Grant.objects.count()) == (True, 0)
    assert (earned_in(guest.page("/me/")), guest.get(NEWS).status_code) == ({"first-win"}, 204)
    response = ask_for_news(guest)
    assert text_of(response.text).strip() == "New trophy It came out"
    assert "no-store" in response["Cache-Control"]
    win_typed_deal(guest)
    assert ask_for_news(guest).status_code == 204


def test_several_make_one_line_and_a_late_one_comes_at_the_next_opportunity(guest, clock):
    guest.win(DAY, clock, seconds=20)
    line = ask_for_news(guest).text
    assert (text_of(line).startswith("New trophies"), line.count("<svg")) == (True, 5)
    assert text_of(line).endswith("A new day It came out")
    Solution.objects.create(deal=QUICK, line=" ".join(QUICK_LINE), par=16)
    assert news(guest) == {"par"}


def test_the_shelf_leads_with_what_is_new_until_half_a_day_after_its_announcement(guest, clock):
    def shelf():
        items = re.findall(
            r'data-trophy="([\w-]+)" data-earned>(.*?)</li>', guest.page("/me/"), re.S
        )
        return [(name, "<mark>New<" in markup) for name, markup in items]

    clock.move_to(copenhagen(f"{DAY} 08:00"))
    win_typed_deal(guest)
    shelf()  # Stores it.
    clock.move_to(copenhagen("2026-06-11 08:00"))
    assert shelf() == [("first-win", True)]
    news(guest)
    assert shelf() == [("first-win", True)]
    clock.move_to(copenhagen("2026-06-11 21:00"))
    Grant.objects.store([player_of(guest).pk], ["gold"])
    assert shelf() == [("gold", True), ("first-win", False)]


@pytest.mark.postgres
def test_of_two_tabs_that_ask_at_once_one_is_told(guest):
    player, together = win_typed_deal(guest).game.player, Barrier(2)

    def ask(_):
        try:
            together.wait()
            return len(trophies.take_news(player))
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        assert sorted(threads.map(ask, range(2))) == [0, 1]


@pytest.mark.slow
def test_a_race_asks_its_racers_for_news_when_it_is_over(party):
    anns, *others = party.race()
    play(anns, *QUICK_LINE)
    assert NEWS not in party.ann.page(party.address)
    for game in others:
        play(game, "give-up")
    assert NEWS in party.ann.page(party.address)
    assert NEWS not in Visitor().page(party.address)


@pytest.mark.slow
def test_a_tournament_asks_for_news_after_its_last_round(office):
    office.round(*office.all)
    assert NEWS not in office.ann.page(office.address)
    office.round(*office.all)
    assert NEWS in office.ann.page(office.address)


def test_a_trophy_outlasts_the_records_that_earned_it(guest):
    win_typed_deal(guest)
    news(guest)
    Game.objects.all().delete()
    assert earned(guest) == {"first-win"}


@pytest.mark.parametrize("told", ["guest", "account"])
@pytest.mark.postgres
def test_a_log_in_joins_the_shelves_and_repeats_no_news(guest, clock, told):
    account = Visitor().with_account("Inge")
    win_typed_deal(account)
    guest.win(DAY, clock)
    heard = news(guest if told == "guest" else account)
    guest.log_in("Inge")
    assert "first-win" in heard
    assert (earned(account), news(account), news(guest)) == (OF_A_DAILY, OF_A_DAILY - heard, set())


def test_trophies_are_mentioned_downloaded_and_deleted(guest):
    win_typed_deal(guest)
    assert "the trophies that you have earned" in guest.page("/privacy/")
    (exported,) = guest.download()["trophies"]
    assert (exported["trophy"], exported["is_announced"]) == ("first-win", False)
    guest.post("/privacy/delete/")
    assert (Player.objects.count(), Grant.objects.count()) == (0, 0)


@pytest.mark.postgres
def test_a_player_who_is_deleted_meanwhile_is_granted_nothing(guest):
    player = player_of(guest)
    player_id = player.pk
    player.delete()
    Grant.objects.store([player_id], ["first-win"])
    assert not Grant.objects.exists()


def test_a_check_makes_no_more_queries_for_more_games_and_none_for_what_is_held(guest, clock):
    def queries():
        trophies.take_news(player)
        with CaptureQueriesContext(connection) as made:
            trophies.take_news(player)
        return len(made)

    player = guest.win(DAY, clock).game.player
    few = queries()
    won = {"player": player, "mode": "free", "outcome": "won", "is_fresh": True}
    Game.objects.bulk_create(Game(deal=each["deal"], **won) for each in KNOWN)
    queries()
    assert queries() <= few <= 7
    Grant.objects.store([player.pk], [each.name for each in TROPHIES])
    assert queries() == 1


@pytest.mark.postgres
def test_a_dailys_result_reads_the_whole_past_once_and_then_only_recent_dailies(guest, clock):
    def told(session):
        path = re.search(r'hx-get="(/me/trophies[^"]*)"', session.result())[1]
        line = guest.get(path, headers={"HX-Request": "true"}).text
        return set(" ".join(re.findall(r'data-trophy-news="(.*?)"', line)).split())

    def win(day, seconds=60):
        clock.move_to(copenhagen(f"{day} 12:00"))
        return guest.win(day, clock, seconds)

    player_of(guest).step_results.create(step=1, stars=1)
    assert told(win("2026-03-01")) == {*OF_A_DAILY, "first-step"}
    win("2026-03-03", seconds=20)  # Gold, and the result is left at once.
    clock.move_to(copenhagen(f"{DAY} 08:00"))
    store_daily_wins(guest.player, date(2026, 6, 3), 7)
    play(guest.start(DAY), "give-up")
    again = play(attempts.start_practice(guest.player, date(2026, 6, 10)).game, *QUICK_LINE)
    assert told(again) == {"week", "comeback"}
    assert news(guest) == {"silver", "gold"}
    guest.player.grants.filter(trophy__in=["silver", "gold"]).delete()
    assert told(win("2026-06-11", seconds=20)) == {"silver", "gold"}
