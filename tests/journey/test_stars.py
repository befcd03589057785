"""Goals and stars, as the board follows them and the result tells them."""

import re
from random import Random

import pytest

from game.engine.moves import Command, parse_action
from game.engine.story import line_to
from game.models import Game
from journey.models import StepResult
from journey.steps import LAST_STEP, Goal, GoalStatus, Measure
from tests.support.deals import QUICK
from tests.support.journey import DEALS, STEPS, first_with, open_step, stars_on, win_step
from tests.support.markup import text_of
from tests.support.visitors import play
from tools.journey.goals import measured

A_PASS = [*["draw"] * 24, "recycle"]
DAWDLING = ["draw", "undo"] * 30
TOO_MANY = len(DAWDLING) + len(STEPS[1].line.split()) - STEPS[1].goal.target


def standing(goal, *actions, deal=QUICK):
    state = Game(deal=deal).first_state()
    for action in actions:
        state = state.after(parse_action(action), 0)
    return GoalStatus.of(goal, state)


def stars_at(number):
    return StepResult.objects.get(step=number).stars


def test_undo_takes_back_a_pass_and_a_restart_all_of_them():
    goal = Goal(Measure.PASSES, 2)
    assert standing(goal, *A_PASS)[1:3] == (2, False)
    assert standing(goal, *A_PASS * 2)[1:3] == (3, True)
    assert standing(goal, *A_PASS * 2, "undo")[1:3] == (2, False)
    assert standing(goal, *A_PASS * 2, "restart")[1:3] == (1, False)


def test_a_limit_on_moves_counts_undos_and_is_missed_once_the_cards_left_need_too_many():
    goal = Goal(Measure.MOVES, 16)
    assert standing(goal, "draw", "undo")[1:3] == (2, False)
    assert standing(goal, "draw", "undo", "redo")[1:3] == (3, True)


def test_a_game_is_measured_as_its_line_is_through_undos_and_restarts():
    chance = Random(19)
    for step in DEALS[:4]:
        state = step.first_state()
        for _ in range(300):
            ways_back = [Command.UNDO] * 4 * bool(state.history.past) + [Command.RESTART]
            is_back = chance.random() < 0.05 or not state.position.legal_moves()
            state = state.after(
                chance.choice(ways_back if is_back else state.position.legal_moves()), 0
            )
            for measure in (Measure.PASSES, Measure.PAIRS):
                assert measure.of_game(state) == measured(measure, line_to(state))
            if state.has_ended:
                break


@pytest.mark.parametrize("way_back", ["undo", "restart"])
def test_a_restart_is_an_undo_too(way_back):
    assert standing(Goal(Measure.UNDOS, 0), "draw", way_back).stars == 2


def test_only_pairs_of_two_pyramid_cards_count_and_undo_takes_them_back():
    step = first_with(Measure.PAIRS)
    line = step.line.split()
    pairs = [index for index, move in enumerate(line) if re.fullmatch(r"p\d+\+p\d+", move)]
    assert standing(step.goal, *line, deal=step.deal).reached == len(pairs) < len(line)
    assert standing(step.goal, *line[: pairs[1] + 1], "undo", deal=step.deal).reached == 1
    assert standing(Goal(Measure.PAIRS, len(pairs) + 1), *line, deal=step.deal).stars == 2


@pytest.mark.parametrize(
    ("before", "stars", "words"),
    [
        ([], 3, "you met the goal"),
        (DAWDLING, 2, f" {TOO_MANY} moves too many for the third star: Win in at most"),
        (["hint"], 1, "A win with help gives one star"),
        (["hint", "restart"], 1, "A win with help gives one star"),
    ],
)
def test_a_win_gives_its_stars(guest, before, stars, words):
    result = win_step(guest, 1, *before).result()
    assert (f'data-stars-won="{stars}"' in result, words in text_of(result)) == (True, True)
    assert stars_at(1) == stars


def test_a_single_star_is_on_the_map_and_opens_the_next_step(guest):
    win_step(guest, 1, "hint")
    assert stars_on(guest.page("/journey/"))[1] == 1
    assert [guest.get(f"/journey/{number}/").status_code for number in (2, 3)] == [200, 403]


def test_the_best_result_is_kept(guest):
    win_step(guest, 3, "hint")
    assert stars_at(3) == 1
    win_step(guest, 3)
    assert "You keep your 3 stars" in win_step(guest, 3, "hint").result()
    assert stars_at(3) == 3


def test_an_old_step_leads_on_to_the_players_place(guest):
    assert re.search(r'"/journey/5/" data-action="next-step">Next', win_step(guest, 4).result())
    assert re.search(r'"/journey/5/" data-action="next-step">On to', win_step(guest, 1).result())


def test_only_the_first_step_gives_the_rule_and_each_links_to_the_map(guest):
    open_step(guest, 2)
    pages = [guest.page(f"/journey/{number}/") for number in (1, 2)]
    briefs = [re.search(r'<p class="brief".*?</p>', page, re.DOTALL)[0] for page in pages]
    assert ["Remove pairs that make 13" in brief for brief in briefs] == [True, False]
    assert all('href="/journey/"' in brief for brief in briefs)


def test_the_board_states_the_goal_beforehand_and_follows_it(guest):
    step = first_with(Measure.PASSES)
    game, path, passes = open_step(guest, step.number), f"/journey/{step.number}/", step.goal.target
    assert f"Win in at most {passes} passes through the stock" in guest.reads(path)
    play(game, *A_PASS)
    assert f"Pass 2/{passes}" in guest.reads(path)
    play(game, *A_PASS * (passes - 1))
    page = guest.page(path)
    assert 'data-goal="missed"' in page
    assert re.search(r'still reach the goal. <button [^>]*data-do="undo"', page)
    play(game, "undo")
    assert 'data-stars-in-reach="3"' in guest.page(path)


def test_undo_is_offered_only_where_it_brings_the_goal_back(guest):
    step = first_with(Measure.PAIRS)
    line = step.line.split()
    for goal in (Goal(Measure.PAIRS, 14), Goal(Measure.MOVES, 20), Goal(Measure.UNDOS, 0)):
        played = ["draw", "undo", *line[:-1]]
        missed = standing(goal, *played, deal=step.deal)
        undone = standing(goal, *played, *["undo"] * len(line[:-1]), deal=step.deal)
        assert (missed.is_missed, missed.can_be_regained) == (True, not undone.is_missed)
    play(open_step(guest, 3), STEPS[3].tempting, "undo")
    assert "The goal is missed. A win gives two" in guest.reads("/journey/3/")


def test_a_puzzles_idea_is_named_afterwards_and_not_before(guest):
    open_step(guest, 3)
    idea = "Take the pair inside the pyramid first"
    assert idea not in guest.reads("/journey/3/")
    assert idea in win_step(guest, 3).result()
    assert idea not in win_step(guest, 4).result()


def test_playing_on_from_a_review_is_the_same_step_for_one_star(guest):
    game = open_step(guest, 3)
    play(game, STEPS[3].tempting, "give-up")
    assert not StepResult.objects.filter(step=3).exists()
    assert "pair inside the pyramid first" in guest.reads(game.get_absolute_url())
    assert "lost the game" in guest.reads(f"/play/{game.key}/review/")
    landed = guest.post(f"/play/{game.key}/play-on/", follow=True)
    assert (landed.request["PATH_INFO"], "one star" in landed.text) == ("/journey/3/", True)
    play(guest.game_at("/journey/3/"), *STEPS[3].line.split())
    assert stars_at(3) == 1


def test_a_chapters_end_and_the_journeys_are_told(guest):
    assert "Abu Simbel lies behind you. Next stop: Philae." in win_step(guest, 20).result()
    result = win_step(guest, LAST_STEP).result()
    assert ("journey’s end" in result, "Next step" in result) == (True, False)
    assert "journey’s end" in (page := guest.reads("/journey/"))
    assert "Play step 1 " in page
