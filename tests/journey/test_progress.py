"""The map, which steps are open, and what becomes of a player's stars."""

import re

import pytest

from game.models import Game
from journey.models import StepResult
from journey.steps import LAST_STEP
from players import notices
from players.models import Player
from tests.support.bot import PASSWORD
from tests.support.journey import DEALS, STEPS, open_step, player_in, reach, stars_on, win_step
from tests.support.trophies import earned
from tests.support.visitors import Visitor, play


def current_on(page):
    return int(re.search(r'data-step="(\d+)"[^>]* aria-current="step" autofocus', page)[1])


def form_on(browser, path):
    return {"game": re.search(r'name="game" value="(\w*)"', browser.page(path))[1]}


def test_a_newcomer_sees_the_whole_map_and_the_first_board_and_nothing_is_stored(guest):
    page = guest.page("/journey/")
    assert stars_on(page) == dict.fromkeys(range(1, LAST_STEP + 1), 0)
    assert (current_on(page), set(re.findall(r'href="/journey/(\d+)/', page))) == (1, {"1"})
    assert "Win in at most" in guest.reads("/journey/1/")
    assert (Player.objects.count(), Game.objects.count()) == (0, 0)


def test_the_front_page_has_a_way_in_above_the_board(guest):
    assert 'href="/journey/"' in guest.page("/").split("<main>")[0]


def test_a_step_that_does_not_exist_says_so_and_leads_to_the_current_one(guest):
    reach(player_in(guest), 8)
    numbers = ("0", "-1", "201", "tre", "1.5", "²", "٣", "9" * 5000, "<b>")
    answers = [guest.get(f"/journey/{number}/") for number in numbers]
    answers += [guest.post(f"/journey/{number}/again/") for number in ("201", "tre")]
    for response in answers:
        assert (response.status_code, "There is no such step" in response.text) == (404, True)
        assert 'href="/journey/8/">Play step 8' in response.text


def test_a_step_that_is_not_open_says_so_and_cannot_be_passed_over(guest):
    for response in (guest.get("/journey/2/"), guest.post("/journey/2/pass-over/")):
        assert (response.status_code, "Step 2 isn’t open yet" in response.text) == (403, True)
        assert 'href="/journey/1/">Play step 1' in response.text
    assert not Player.objects.exists()


def test_a_step_is_passed_over_once_and_can_be_won_later(guest):
    play(game := open_step(guest, 3), "recycle")
    assert "You skipped step 3" in guest.post("/journey/3/pass-over/", follow=True).text
    assert guest.post("/journey/3/pass-over/").url == "/journey/4/"
    page = guest.page("/journey/")
    assert (current_on(page), stars_on(page)[3], page.count("skipped")) == (4, 0, 1)
    assert guest.game_at("/journey/3/") == game
    play(game, "restart", *STEPS[3].line.split())
    guest.post("/journey/3/pass-over/")  # From a tab that was left open.
    page = guest.page("/journey/")
    assert (current_on(page), stars_on(page)[3]) == (4, 2)


def test_the_last_step_cannot_be_passed_over(guest):
    reach(player_in(guest), LAST_STEP)
    assert guest.post(f"/journey/{LAST_STEP}/pass-over/").url == f"/journey/{LAST_STEP}/"
    assert not StepResult.objects.filter(step=LAST_STEP).exists()


def test_a_new_try_replaces_only_the_game_that_its_page_shows(guest):
    undealt, first = form_on(guest, "/journey/1/"), open_step(guest, 1)
    guest.post("/journey/1/again/", form_on(guest, "/journey/1/"))
    assert guest.game_at("/journey/1/") == first  # Nothing was played, so nothing is replaced.
    play(first, "hint")
    guest.post("/journey/1/again/", form_on(guest, "/journey/1/"))
    play(second := guest.game_at("/journey/1/"), "draw")
    for old_tab in (undealt, form_on(guest, first.get_absolute_url())):
        guest.post("/journey/1/again/", old_tab)
    refused = guest.post(f"/play/{first.key}/play-on/", follow=True)
    assert "You have a newer game of this deal" in refused.text
    assert guest.game_at("/journey/1/") == second != first
    assert "You have begun this step again" in guest.reads(first.get_absolute_url())


@pytest.mark.parametrize("is_won", [True, False])
def test_a_new_try_on_an_earlier_result_replaces_a_played_on_game(guest, is_won):
    first = play(open_step(guest, 1), *STEPS[1].line.split() if is_won else ["give-up"]).game
    guest.post(f"/play/{first.key}/play-on/", {"step": 0})
    play(guest.game_at("/journey/1/"), "draw")
    assert 'form="new-game" data-action="new">New try' in guest.page(first.get_absolute_url())
    guest.post("/journey/1/again/", form_on(guest, first.get_absolute_url()))
    page = guest.page("/journey/1/")
    assert ('data-moves="0"' in page, 'data-stars-in-reach="3"' in page) == (True, True)


def test_a_step_leaves_the_front_pages_game_and_every_figure_alone(guest):
    guest.post("/play/new/")
    at_home = guest.game_at("/")
    game = win_step(guest, 1).game
    assert (guest.game_at("/"), game.is_fresh, game.against_the_clock) == (at_home, False, False)
    page = guest.reads("/me/")
    assert ("Played" in page, "Steps won 1 Stars 3" in page) == (False, True)
    assert guest.get(f"/challenge/{game.key}/").status_code == 404


@pytest.mark.postgres
def test_a_log_in_keeps_the_better_result_of_each_step(guest):
    elsewhere = Visitor().with_account("Inge")
    for browser, stars in ((elsewhere, [3, 1, 0, 2]), (guest, [1, 2, 3, 0, 1, 0])):
        for step, count in enumerate(stars, start=1):
            StepResult.objects.create(player=player_in(browser), step=step, stars=count)
    guest.log_in("Inge")
    assert guest.player == elsewhere.player
    page = elsewhere.page("/journey/")
    assert (list(stars_on(page).values())[:7], current_on(page)) == ([3, 2, 3, 2, 1, 0, 0], 7)
    assert StepResult.objects.count() == 6


@pytest.mark.parametrize(
    ("accounts_moves", "guests_moves", "kept"), [(36, 1, 0), (1, 36, 1), (1, 0, 0), (0, 1, 1)]
)
def test_a_log_in_goes_on_with_the_game_that_has_come_furthest_and_nobody_gave_up(
    guest, accounts_moves, guests_moves, kept
):
    step = next(each for each in DEALS if len(each.line.split()) > 40)
    line, address = step.line.split(), f"/journey/{step.number}/"
    elsewhere = Visitor().with_account("Inge")
    both = [
        play(open_step(browser, step.number), *line[:moves]).game
        for browser, moves in ((elsewhere, accounts_moves), (guest, guests_moves))
    ]
    guest.log_in("Inge")
    was_told = f"two games of step {step.number}" in " ".join(notices.take(guest.player))
    assert (guest.game_at(address), was_told) == (both[kept], bool(accounts_moves and guests_moves))
    play(guest.game_at(address), *line[max(accounts_moves, guests_moves) :])
    assert list(Game.objects.exclude(outcome="").values_list("outcome", flat=True)) == ["won"]
    assert "comeback" not in earned(guest)
    assert open_step(guest, step.number) not in both


def test_a_board_whose_game_has_gone_is_not_sent_where_a_new_one_is_dealt(guest):
    assert guest.get("/play/closed/", {"from": "/journey/1/"}).status_code == 200


@pytest.mark.postgres
def test_stars_are_exported_and_deleted(guest):
    guest.with_account("Inge")
    win_step(guest, 1)
    guest.post("/journey/2/pass-over/")
    data = guest.download()
    assert data["journey"] == [{"step": 1, "stars": 3}, {"step": 2, "stars": 0}]
    guest.post("/privacy/delete/", {"password": PASSWORD})
    assert (StepResult.objects.count(), Game.objects.count()) == (0, 0)
