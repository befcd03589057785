"""What is promised of every step in the file that ships."""

import hashlib
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from functools import reduce
from itertools import pairwise, permutations
from math import factorial
from random import Random
from statistics import mean

import pytest

from game.engine.deal import Deal
from game.engine.moves import Removal, Turn, parse_move
from game.engine.pyramid import PLACES, open_places
from game.engine.state import GameState
from game.solver.hints import hint_for
from game.solver.knowledge import Knowledge
from game.solver.odds import odds_of
from game.solver.verdict import can_win
from journey.steps import CHAPTERS, FILE, LAST_STEP, GoalStatus, Kind
from journey.templatetags import journey as words
from tests.engine.naive import NaiveTable
from tests.support.journey import DEALS, PUZZLES, STEPS
from tests.support.server import ROOT
from tools.journey.curve import casual_rates
from tools.journey.making import make_step
from tools.journey.players import careful_win, casual_win

# Of the file's first lines. A release that adds chapters adds an entry, and changes none.
RELEASED = {200: "eb312d37493984ce"}


def after(state, line):
    return reduce(lambda state, move: state.after(move, 0), line, state)


def run_tool(*arguments):
    command = [sys.executable, "-m", "tools.journey", *map(str, arguments)]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)


def test_a_released_step_never_changes():
    lines = FILE.read_text().splitlines()
    for count, digest in RELEASED.items():
        assert hashlib.sha256("\n".join(lines[:count]).encode()).hexdigest()[:16] == digest


def test_every_chapter_is_filled_with_all_four_kinds_and_has_its_words():
    assert list(STEPS) == list(range(1, LAST_STEP + 1))
    assert len({step.deal for step in STEPS.values()}) == LAST_STEP >= 200
    for chapter in CHAPTERS:
        kinds = Counter(STEPS[number].kind for number in chapter.steps)
        assert min(kinds[kind] for kind in Kind) >= 4
    assert len({str(words.PLACES[each.place]) for each in CHAPTERS}) == len(CHAPTERS)
    assert len({str(words.LESSONS[each.idea]) for each in CHAPTERS}) == len(CHAPTERS)


def test_every_line_gives_three_stars_in_the_engine_and_wins_by_the_naive_rules():
    for step in STEPS.values():
        state = after(step.first_state(), map(parse_move, step.line.split()))
        assert (state.position.is_won, GoalStatus.of(step.goal, state).stars) == (True, 3), step
        table = NaiveTable(step.deal)
        for move in f"{step.opening} {step.line}".split():
            assert move in table.legal_moves(), step
            table = table.after(move)
        assert not table.open_cards()


def test_the_tool_only_adds_to_a_file_and_makes_the_same_steps_again(tmp_path):
    (file := tmp_path / "steps.jsonl").write_text("one\n")
    run_tool("--file", file, "--last", 4)
    assert file.read_text().splitlines() == ["one", *FILE.read_text().splitlines()[1:4]]
    assert make_step(1) == STEPS[1]


def test_another_seed_makes_another_step():
    assert make_step(3, seed=14).deal != STEPS[3].deal


@pytest.mark.slow
@pytest.mark.parametrize("number", [23, 83, 102, 121, 143, 183])
def test_the_tool_makes_later_steps_again_too(number):
    assert make_step(number) == STEPS[number]


@pytest.mark.parametrize("step", PUZZLES, ids=lambda step: str(step.number))
def test_the_odds_from_the_shown_cards_single_out_a_puzzles_right_move(step):
    state = step.first_state()
    knowledge, position = Knowledge.of(state), state.position
    odds = odds_of(knowledge, samples=factorial(len(knowledge.missing)))
    right, tempting = parse_move(step.line.split()[0]), parse_move(step.tempting)
    assert (odds.is_exact, odds.chance(right)) == (True, 1)
    sure = {move for move in position.removals() if odds.chance(move) > 0.9}
    assert sure == ({right} if isinstance(right, Removal) else set())
    assert tempting in set(position.removals()) - sure
    assert not can_win(position.after(tempting))
    assert hint_for([position]).move == right


def rearranged(state, order):
    """With the face-down cards in another order."""
    position = state.position
    pyramid, cards = list(position.pyramid), iter(order)
    for place in face_down(position):
        pyramid[place] = next(cards)
    return GameState.begin(replace(position, pyramid=tuple(pyramid)), way=state.way)


def face_down(position):
    opened = open_places(position.left)
    return [place for place in PLACES if position.left >> place & 1 and place not in opened]


@pytest.mark.parametrize("most", [10, pytest.param(720, marks=pytest.mark.slow)])
def test_a_puzzle_needs_no_guess_to_the_end_wherever_its_hidden_cards_lie(most):
    for step in (each for each in PUZZLES if not each.is_open):
        state, right = step.first_state(), parse_move(step.line.split()[0])
        orders = list(permutations(state.position.pyramid[p] for p in face_down(state.position)))
        for order in Random(step.number).sample(orders, min(most, len(orders))):
            assert careful_win(rearranged(state, order).after(right, 0)), (step, order)


@pytest.mark.slow
def test_a_careful_player_who_sees_no_hidden_card_wins_every_step_without_undo():
    assert [step.number for step in STEPS.values() if not careful_win(step.first_state())] == []


@pytest.mark.slow
def test_an_open_pyramid_is_won_without_undo_however_its_stock_lies():
    for step in (each for each in DEALS if each.is_open):
        position = step.first_state().position
        for seed in range(3):
            stock = tuple(Random(seed).sample(position.stock, len(position.stock)))
            assert careful_win(GameState.begin(replace(position, stock=stock), way=step.way))


def test_a_casual_player_wins_less_in_each_chapter_and_meets_no_wall():
    """On new games. That player sees no hidden card, so no goal needs one."""
    rates = {step: casual_rates(step, games=100) for step in DEALS}
    curve = [mean(rates[s].won for s in DEALS if s.chapter == chapter) for chapter in CHAPTERS]
    assert all(0 < before - later < 0.1 for before, later in pairwise(curve)), curve
    assert rates[STEPS[1]].won > 0.9
    assert min(each.met_goal for each in rates.values()) >= 0.1


def test_the_casual_players_lines_are_legal_games():
    step, chance = DEALS[-1], Random(1)
    wins = [line for _ in range(60) if (line := casual_win(Deal.parse(step.deal), chance))]
    assert any(Turn.RECYCLE in line for line in wins)
    assert {after(step.first_state(), line).position.is_won for line in wins} == {True}
