"""The rules go with a stored game, and with everything that is keyed by a deal."""

import pytest

from game import free_play
from game.dealing import shuffling, solutions, solver_pools
from game.dealing.solutions import FindPar
from game.engine.deal import Deal
from game.engine.rules import CLASSIC, DANISH, RULES
from game.engine.state import Way
from game.models import DealTimes, Game, Sighting, Solution, unseen_by
from game.solver.par import TooHard
from game.solver.verdict import can_win
from leaderboard.medals import awards
from leaderboard.models import Daily
from players import preferences
from profiles import my_page
from storage import jobs
from tests.game.test_challenges import win
from tests.support.deals import ORDINARY, QUICK, QUICK_LINE, TIMES, filled
from tests.support.jobs import do_jobs
from tests.support.trophies import player_of
from tests.support.visitors import Visitor, play

DIALOG = {"choose": "on", "level": "any"}


@pytest.fixture
def quick_pools(monkeypatch):
    """Runs the solver in this process, where a test can choose what it deals and answers."""
    for pool in (solver_pools.pool, solver_pools.slow_pool):
        monkeypatch.setattr(pool, "run_from_thread", lambda job, *args: job(*args))


def classic_game(visitor, deal=QUICK, **options):
    return free_play.new_game(player_of(visitor), Deal.parse(deal), rules=CLASSIC, **options)


def new_game(visitor, **fields):
    assert visitor.post("/play/new/", fields).status_code == 302
    return free_play.current_game(visitor.player)


def test_the_dialog_offers_every_set_of_rules():
    assert preferences.RULES.keys() == RULES.keys()


def test_the_choice_is_remembered_for_free_play_alone(guest, clock, quick_pools, monkeypatch):
    hopeless = "KD AH 9C 6C 9S 5S 8S 8H AS AD TD JS 7D 6H TC 4D 2S 3D QC QS KH 3C 6D TS KS KC 2D QD"
    deals = iter(map(Deal.parse, [filled(hopeless), QUICK] * 3))
    monkeypatch.setattr(shuffling, "shuffled", lambda *_: next(deals))
    game = new_game(guest, **DIALOG | {"level": "hard"}, rules="classic", open_pyramid="on")
    assert (game.rules, game.deal, game.is_fresh, game.way) == (CLASSIC, QUICK, False, Way())
    assert new_game(guest).rules == CLASSIC
    assert guest.start("2026-06-10").rules == DANISH
    assert guest.game_at(f"/play/?deal={QUICK}").rules == DANISH

    pure = new_game(guest, choose="on", rules="classic", pure_shuffle="on")
    assert not can_win(pure.first_state().position)
    assert guest.player.preferences.get("warn", True)  # The dialog doesn't have that switch.
    game = new_game(guest, **DIALOG)
    assert (game.rules, game.is_fresh) == (DANISH, True)


def test_unknown_rules_change_nothing(guest):
    game = classic_game(guest)
    response = guest.post("/play/new/", DIALOG | {"rules": "tut", "relaxed": "on"})
    assert (response.status_code, "nothing was changed" in response.text) == (400, True)
    assert (Game.objects.get(is_current=True), guest.player.preferences) == (game, {})


def test_a_links_socket_and_playing_on_keep_the_rules(guest):
    def opened(named):
        query = {"deal": named, "once": "0" * 16}
        return free_play.FreePlay().open(guest._visitor(), query)

    named = [free_play.socket_for(Deal.parse(QUICK), each).split("/")[4] for each in RULES.values()]
    danish, classic = map(opened, named)
    assert (danish.rules, classic.rules, opened(named[1])) == (DANISH, CLASSIC, classic)
    assert opened(f"tut:{QUICK}".encode().hex()) is None
    assert free_play.continuation(classic).rules == CLASSIC


def test_a_challenge_has_its_games_rules_whatever_the_friend_chose(guest, clock):
    win(own := classic_game(guest), clock, 90)
    friend, link = Visitor(), f"/challenge/{own.key}/"
    assert "Classic rules The stock’s top card is in play" in friend.reads(link)
    theirs = friend.game_at(friend.post(link).url)
    assert (theirs.deal, theirs.rules) == (QUICK, CLASSIC)
    assert "You won the challenge" in win(theirs, clock, 40)

    link = f"/challenge/{guest.game_at(f'/play/?deal={QUICK}').key}/"
    friend.player.save_preferences({"rules": "classic"})
    assert "data-rules=" not in friend.page(link).partition("<main")[2]
    assert friend.game_at(friend.post(link).url).rules == DANISH


@pytest.mark.postgres
def test_par_is_found_and_stored_for_each_set_of_rules(db, quick_pools, monkeypatch):
    lines = {DANISH: ["draw"] * 3, CLASSIC: ["draw"] * 2}
    monkeypatch.setattr(solutions, "best_line", lambda _deal, rules: (lines[rules], True))
    jobs.enqueue(FindPar, QUICK)  # As a release left it.
    do_jobs(FindPar.name)
    assert solutions.request(QUICK, CLASSIC) is None
    do_jobs(FindPar.name)
    assert [solutions.request(QUICK, rules).par for rules in lines] == [3, 2]
    assert solutions.topic(QUICK, DANISH) != solutions.topic(QUICK, CLASSIC)


def test_a_deal_that_is_too_hard_is_not_called_hopeless(db, quick_pools, monkeypatch):
    def give_up(*_args):
        raise TooHard

    monkeypatch.setattr(solutions, "best_line", give_up)
    monkeypatch.setattr(solutions, "can_win", give_up)
    Solution.objects.create(deal=ORDINARY, line="")
    game = Game(deal=ORDINARY, rules=CLASSIC)
    assert solutions.was_hopeless(game) is None
    solutions._is_hopeless.cache_clear()
    solutions.request(ORDINARY, CLASSIC)
    do_jobs(FindPar.name)
    assert solutions.stored(ORDINARY, CLASSIC).is_too_hard
    assert solutions.was_hopeless(game) is None
    assert solutions.was_hopeless(Game(deal=ORDINARY)) is True


@pytest.mark.postgres
def test_times_by_other_rules_are_not_the_dailys(db):
    daily = Daily.objects.create(day="2026-06-10", deal=QUICK)
    DealTimes.objects.create(deal=QUICK, rules=CLASSIC, **TIMES._asdict())
    assert (solutions.times_of(QUICK), awards.times_of(daily.day)) == (None, None)


@pytest.mark.postgres
def test_games_and_sightings_keep_their_rules_through_a_log_in_and_in_a_download(guest):
    account = Visitor().with_account("Inge")
    classic_game(guest)
    Sighting.note(account.player, ORDINARY, rules=DANISH)
    Sighting.note(guest.player, ORDINARY, QUICK, rules=CLASSIC)
    Daily.objects.create(day="2026-06-10", deal=ORDINARY)
    assert not Daily.objects.filter(unseen_by(guest.player)).exists()  # Seen by any rules.
    guest.player.save_preferences({"rules": "classic"})
    guest.log_in("Inge")
    data = account.download()
    assert data["deals_watched"] == [{"deal": ORDINARY, "rules": name} for name in RULES]
    assert [game["rules"] for game in data["games"]] == ["classic"]
    assert free_play.chosen_rules(account.player) == CLASSIC


@pytest.mark.postgres
def test_my_page_counts_classic_games_apart(guest, clock):
    win(guest.game_at(f"/play/?deal={QUICK}"), clock, 90)
    assert "Classic" not in guest.reads("/me/")
    win(play(classic_game(guest), "draw"), clock, 40)
    win(classic_game(guest, way=Way(is_relaxed=True)), clock, 20)
    play(classic_game(guest), QUICK_LINE[0], "give-up")
    page = guest.reads("/me/")
    assert "Played 1 Won 1 More figures Best time 1:30 " in page
    assert "Classic rules Played 3 Won 2 Best time 0:40 Fewest moves 16 " in page
    assert (page.count("Classic rules"), "open pyramid" in page) == (4, False)
    assert [game.rules for game in my_page.unassessed(guest.player)] == [DANISH]
