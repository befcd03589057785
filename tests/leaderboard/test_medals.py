"""Medals and confirmed results."""

import re
from datetime import timedelta

import pytest

from game.dealing import rated_deals, shuffling, solutions
from game.engine.deal import Deal
from game.models import DealTimes, Game
from leaderboard.medals import confirmation, pace
from leaderboard.models import Daily
from races.play import rounds
from storage.models import Job
from tests.support.deals import QUICK, QUICK_LINE, TIMES
from tests.support.jobs import do_jobs
from tests.support.markup import text_of
from tests.support.races import own_game, press, quick
from tests.support.results import store_results
from tests.support.visitors import Visitor, play, said_by

pytestmark = pytest.mark.usefixtures("transactional_db", "clock")
DAY = "2026-06-10"
# The same game in other suits, so that it is not the daily's deal.
FRESH = QUICK.translate(str.maketrans("CDHS", "DHSC"))


@pytest.fixture(autouse=True)
def _short_fresh_deals(monkeypatch):
    monkeypatch.setattr(shuffling, "shuffled_until_winnable", lambda: Deal.parse(FRESH))
    monkeypatch.setattr(rated_deals, "take", lambda level: Deal.parse(FRESH))
    monkeypatch.setattr(rated_deals, "take_spare", lambda level: Deal.parse(FRESH))
    monkeypatch.setattr(rated_deals, "stock_up", lambda level: None)


@pytest.fixture
def timed(transactional_db):
    times = TIMES._replace(silver_ms=40_000, anubis_ms=35_000, gold_ms=20_000, thot_ms=15_000)
    solutions.store_times(QUICK, times)


def finish(game, clock, seconds):
    session = play(game, QUICK_LINE[0])
    clock.shift(timedelta(seconds=seconds))
    return play(session, *QUICK_LINE[1:])


def new_free_game(visitor, **way):
    visitor.post("/play/new/", way)
    return visitor.game_at("/")


def win_free_games(visitor, clock, count, seconds):
    for _ in range(count):
        finish(new_free_game(visitor), clock, seconds)


def analysis(visitor, game):
    return visitor.reads(f"{game.get_absolute_url()}review/")


def marks(visitor, path="/leaderboard/"):
    rows = re.findall(r'<tr data-rank="\d+" data-ms="(\d+)"([^>]*)>', visitor.page(path))
    return [(int(ms) // 1000, "data-confirmed" in rest) for ms, rest in rows]


@pytest.mark.parametrize(
    ("seconds", "medal", "emoji"),
    [(19.9, "gold", "🥇"), (20, "silver", "🥈"), (39.9, "silver", "🥈"), (40, "bronze", "🥉")],
)
@pytest.mark.postgres
def test_a_medal_is_on_the_result_the_calendar_and_the_shared_text(
    timed, guest, clock, seconds, medal, emoji
):
    won = guest.win(DAY, clock, seconds)
    assert f"{medal.title()} medal" in won.result()
    assert emoji in re.search("<textarea.*</textarea>", won.result(), re.S)[0]
    assert "Silver: under 0:40 Gold: under 0:20" in analysis(guest, won.game)
    assert re.findall(r'data-medal="(\w+)"', guest.page("/calendar/")) == [medal]


def test_a_second_go_earns_bronze_at_most_and_a_closed_day_nothing(timed, guest, clock):
    game = play(guest.start(DAY), "draw", "give-up").game
    assert "data-medal" not in guest.page("/daily/") + guest.page("/calendar/")
    finish(
        guest.game_at(guest.post(f"{game.get_absolute_url()}play-on/", {"step": 0}).url), clock, 5
    )
    Daily.objects.create(day="2026-06-01", deal=QUICK)
    finish(guest.game_at(guest.post("/daily/2026-06-01/archive/").url), clock, 5)
    assert re.findall(r'data-medal="(\w+)"', guest.page("/calendar/")) == ["bronze"]


def test_the_times_are_on_the_start_screen_when_the_day_opens(guest, clock, settings):
    settings.DAYS_PREPARED = 2
    do_jobs()
    clock.shift(timedelta(hours=12))
    times = DealTimes.objects.get(deal=Daily.objects.get(day="2026-06-11").deal)
    assert f'data-silver="{times.silver_ms}" data-gold="{times.gold_ms}"' in guest.page("/daily/")
    assert "Gold: under" in guest.reads("/leaderboard/league/")


def test_a_win_of_a_day_that_was_not_prepared_gets_its_medal_shortly(guest, clock):
    game = guest.start(DAY)
    DealTimes.objects.all().delete()
    clock.shift(timedelta(seconds=5))
    result = play(game, *QUICK_LINE).result()
    assert "We are comparing" in result
    assert "Provisional" not in result
    assert 'data-action="earn"' not in result
    assert Job.objects.filter(task=confirmation.TimeWin.name).exists()
    do_jobs()
    assert 'data-medal="gold"' in guest.page("/daily/")


@pytest.mark.postgres
def test_results_from_before_there_were_medals_are_confirmed_by_a_job(guest, monkeypatch):
    monkeypatch.setattr(confirmation, "PLAYERS_AT_ONCE", 1)
    store_results(DAY, [(5_000, 16), (300_000, 16)], provisional=[0, 1])
    DealTimes.objects.all().delete()
    do_jobs()
    assert marks(guest) == [(5, False), (300, True)]
    assert marks(guest, "/leaderboard/?confirmed=1&by=moves") == [(300, True)]


def test_a_newcomers_perfect_quick_line_is_listed_but_not_confirmed(timed, guest, clock):
    Visitor().win(DAY, clock, 40)
    result = analysis(guest, guest.win(DAY, clock, 6).game)
    do_jobs()
    assert marks(guest) == [(6, False), (40, True)]
    assert marks(guest, "/leaderboard/?confirmed=1") == [(40, True)]
    assert "Win 3 games at 0.5 s a move" in " ".join(result.split())


def test_earning_it_afterwards_marks_the_earlier_result_and_changes_no_points(guest, clock):
    game = guest.win(DAY, clock, 10).game
    clock.shift(timedelta(days=3))
    points = guest.reads("/leaderboard/all-time/")
    win_free_games(guest, clock, 3, seconds=21)
    win_free_games(guest, clock, 2, seconds=12)
    do_jobs()
    assert "You have 2 of 3." in analysis(guest, game)
    assert marks(guest, f"/leaderboard/{DAY}/?confirmed=1") == []
    address = quick(guest)
    press(guest, address, "computer")
    clock.shift(rounds.LONE_LEAD)
    finish(own_game(guest, address), clock, 12)
    do_jobs()
    assert "Your race counted" in guest.reads("/me/")
    assert marks(guest, f"/leaderboard/{DAY}/?confirmed=1") == [(10, True)]
    assert "Quick!" not in analysis(guest, game)
    assert guest.reads("/leaderboard/all-time/") == points
    assert guest.download()["dailies"][0]["is_confirmed"]


def game_that_counts(visitor, day=DAY):
    assert visitor.post(f"/daily/{day}/earn/").url == "/"
    return visitor.game_at("/")


def said(session):
    return " ".join(text_of(session.result()).split())


@pytest.mark.postgres
def test_each_game_says_whether_it_counted_and_the_last_gives_the_place(timed, guest, clock):
    store_results(DAY, [(9_000, 16)])
    result = guest.win(DAY, clock, 10)
    assert "Provisional rank 2" in said(result)
    assert "Win 3 games at 0.9 s a move" in said(result)
    assert result.result().count('class="button large"') == 1

    slow = finish(game_that_counts(guest), clock, 14.5)
    assert "1.0 s a move, and 0.9 s is needed. You have 0 of 3." in said(slow)
    assert "counted! You have 1 of 3." in said(finish(game_that_counts(guest), clock, 14.4))
    play(paused := game_that_counts(guest), "draw", "pause")
    clock.shift(timedelta(seconds=61))
    assert "took a break. You have 1" in said(finish(play(paused, "resume"), clock, 5))
    assert "Only a win counts." in said(play(game_that_counts(guest), "draw", "give-up"))
    typed = finish(guest.game_at(f"/play/?deal={FRESH}"), clock, 5)
    assert "Only a new, ordinary game counts." in said(typed)
    assert 'class="button large" form="new-game"' in typed.result()
    second = finish(new_free_game(guest), clock, 10)
    assert "You have 2 of 3." in said(second)
    assert f'class="button large" form="play-on" formaction="/daily/{DAY}/earn/"' in second.result()

    last = finish(game_that_counts(guest), clock, 10)
    assert "The place is yours: number 2!" in said(last)
    assert "/earn/" not in last.result() + result.result()
    assert "data-counted" not in finish(new_free_game(guest), clock, 10).result()
    games = Game.objects.count()
    assert "no provisional result" in said_by(guest.post(f"/daily/{DAY}/earn/"))
    assert Game.objects.count() == games


def test_a_game_that_counts_does_so_whatever_the_settings(timed, guest, clock):
    guest.win(DAY, clock, 10)
    chosen = dict.fromkeys(["relaxed", "open_pyramid", "pure_shuffle", "one_tap"], True)
    guest.player.save_preferences(chosen)
    guest.post(f"/daily/{DAY}/earn/")
    assert "Win at 0.9 s a move or faster. In this game, tap both cards." in guest.reads("/")
    assert "data-two-taps" in guest.page("/")
    game = guest.game_at("/")
    guest.player.save_preferences({"one_tap": True, "sound": False})
    assert "That one counted!" in said(finish(game, clock, 10))
    assert guest.player.preferences == chosen | {"sound": False}


def test_free_games_speak_of_one_day_and_of_an_old_one_only_when_asked(timed, guest, clock):
    guest.win(DAY, clock, 10)
    clock.shift(timedelta(days=1))
    guest.win("2026-06-11", clock, 5)
    result = finish(new_free_game(guest), clock, 10).result()
    assert re.findall(r"/daily/([\d-]+)/earn/", result) == ["2026-06-11"]
    clock.shift(timedelta(days=2))
    assert "data-counted" not in finish(new_free_game(guest), clock, 20).result()
    assert "You have 2 of 3." in said(finish(game_that_counts(guest), clock, 10))


def test_a_fresh_deal_is_never_timed_even_by_a_job_that_an_earlier_release_left(guest, clock):
    win_free_games(guest, clock, 3, seconds=10)
    Job.objects.create(task="time win", argument=Game.objects.first().key, turn=0)
    guest.win(DAY, clock, 10)
    assert marks(guest) == [(10, True)]
    do_jobs("time win")
    assert not Job.objects.filter(task="time win").exists()
    assert [each.deal for each in DealTimes.objects.all()] == [QUICK]


@pytest.mark.postgres
def test_a_log_in_joins_the_result_and_the_wins_that_confirm_it(timed, guest, clock):
    account = Visitor()
    account.sign_up("Anne")
    account.win(DAY, clock, 10)
    win_free_games(guest, clock, 3, seconds=10)
    guest.log_in("Anne")
    assert marks(guest, "/leaderboard/?confirmed=1") == [(10, True)]


@pytest.mark.parametrize(
    "how", ["typed in", "open", "relaxed", "a friend's", "shared first", "paused", "played on"]
)
def test_a_win_that_could_have_been_rehearsed_is_not_fresh(guest, clock, how):
    way = {"open": "open_pyramid", "relaxed": "relaxed"}.get(how)
    game = new_free_game(guest, **{"choose": "", way: "on"} if way else {})
    if how == "typed in":
        game = guest.game_at(f"/play/?deal={FRESH}")
    elif how in ("a friend's", "shared first"):
        friend = Visitor()
        theirs = friend.game_at(friend.post(f"/challenge/{game.key}/").url)
        game = theirs if how == "a friend's" else game
    elif how == "paused":
        play(game, "draw", "pause")
        clock.shift(timedelta(seconds=61))
        play(game, "resume")
    elif how == "played on":
        play(game, "draw", "give-up")
        game = guest.game_at(guest.post(f"{game.get_absolute_url()}play-on/", {"step": 0}).url)
    finish(game, clock, 10)
    assert list(Game.objects.filter(outcome="won").values_list("is_fresh")) == [(False,)]


@pytest.mark.parametrize("when", ["at the deal", "for a while"])
def test_a_win_with_one_tap_to_a_pair_is_not_fresh(guest, clock, when):
    def set_one_tap(is_on):
        guest.post("/settings/", {"changed": "one_tap"} | ({"one_tap": "on"} if is_on else {}))

    set_one_tap(when == "at the deal")
    session = play(new_free_game(guest), QUICK_LINE[0])
    set_one_tap(True)
    set_one_tap(False)
    play(session, *QUICK_LINE[1:])
    assert list(Game.objects.filter(outcome="won").values_list("is_fresh")) == [(False,)]


def test_a_challenge_taken_up_after_the_win_leaves_it_fresh(guest, clock):
    finish(game := new_free_game(guest), clock, 10)
    Visitor().post(f"/challenge/{game.key}/")
    assert Game.objects.get(pk=game.pk).is_fresh


def test_the_pace_that_is_shown_is_the_one_that_applies():
    def is_confirmed(ms, *wins):
        return pace.is_confirmed(ms, 40, TIMES, [pace.of_win(*each) for each in wins])

    assert [pace.needed_for(ms, 40) for ms in (18_000, 18_001, 21_000)] == [600, 700, 700]
    assert (is_confirmed(TIMES.gold_ms), is_confirmed(TIMES.gold_ms - 1)) == (True, False)
    two = [(42_000, 60), (84_000, 120)]
    assert is_confirmed(20_000, *two, (35_000, 50))
    assert not is_confirmed(20_000, *two, (35_001, 50))
    assert not is_confirmed(20_000, *two, (100_000, 400))  # Padded with idle draws.


def test_a_club_ranks_a_provisional_result_like_any_other(timed, guest, clock):
    club, invitation = guest.make_club()
    (other := Visitor()).post(invitation, {"nickname": "Bo"})
    guest.win(DAY, clock, 10)
    other.win(DAY, clock, 50)
    assert marks(guest, club) == [(10, False), (50, True)]
    assert [row.rank for row in guest.standings(club)] == [1, 2]
    assert not re.search("provisional|confirmed=1", guest.page(club))
    assert marks(guest, f"{club}?confirmed=1") == [(50, True)]
