"""The classic verdict and hints, against the naive search."""

import json
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from game.dealing import shuffling
from game.engine.deal import Deal
from game.engine.moves import Command, Hint, Turn
from game.engine.position import Position
from game.engine.rules import CLASSIC
from game.engine.state import GameState
from game.solver import hints
from game.solver.hints import hint_for, throws_away_the_win, winning_line
from game.solver.knowledge import Knowledge
from game.solver.review import judge
from game.solver.too_hard import TooHard
from game.solver.verdict import can_win, solver_for
from tests.solver.test_par import par
from tests.support.deals import ORDINARY, drawn, played
from tests.support.endgames import endgame, naive_par

_FILE = Path(__file__).parent.parent / "data" / "classic-deals.jsonl"
DEALS = [json.loads(line) for line in _FILE.read_text().splitlines()]
WINNABLE = [each["deal"] for each in DEALS if each["solvable"]]


def start_of(deal):
    return Position.dealt(Deal.parse(deal), CLASSIC)


def last_pass(pyramid, stock="", waste="", recycles=0):
    return replace(drawn(pyramid, stock, waste), rules=CLASSIC, recycles_left=recycles)


def some_and_all(some, everything):
    return pytest.mark.parametrize(
        "count", [some, pytest.param(everything, marks=pytest.mark.slow)]
    )


def follow_hints(position):
    """It can't loop, since every classic move uses something up."""
    while not position.is_won:
        position = position.after(hint_for([position]).move)


def wander(position, chance):
    """A careless game, to its end."""
    state = GameState.begin(position)
    while moves := state.position.legal_moves():
        state = state.after(chance.choice(moves), 0)
    return state


@some_and_all(60, 2000)
def test_an_endgames_verdict_and_par_are_the_naive_ones_and_its_lines_win(count):
    won = 0
    for position in map(endgame, range(count)):
        line = winning_line(position)
        assert can_win(position) == (line is not None) == (naive_par(position) is not None)
        assert par(position) == naive_par(position)
        if line is not None:
            won += played(position, map(str, line)).is_won
            follow_hints(position)
    assert won == sum(naive_par(endgame(seed)) is not None for seed in range(count)) > count / 4


@some_and_all(15, 200)
def test_a_games_judgements_warnings_and_rewind_are_the_naive_ones(count):
    turns_that_lost = 0
    for seed in range(count):
        backwards = list(wander(endgame(seed, 6, 8), Random(seed)).history.backwards())
        positions = backwards[::-1]
        verdicts = [naive_par(position) is not None for position in positions]
        judgements = judge(positions)
        assert [each.can_win for each in judgements] == verdicts
        for (_, mistake), before, after in zip(judgements, positions, positions[1:], strict=False):
            assert throws_away_the_win(before, after) == bool(mistake)
            if mistake:
                assert naive_par(before.after(mistake.better)) is not None
                turns_that_lost += before.discard == after.discard
        if not verdicts[-1]:
            steps = verdicts[::-1].index(True) if verdicts[0] else 0
            assert hint_for(backwards) == Hint(None, steps)
    assert turns_that_lost


@some_and_all(10, len(DEALS))
def test_known_deals_get_their_verdicts_and_hints_win_them(count):
    for known in DEALS[:count]:
        start = start_of(known["deal"])
        assert can_win(start) == known["solvable"]
        if known["solvable"]:
            follow_hints(start)


def test_a_pair_that_was_passed_over_stays_in_the_way():
    assert can_win(last_pass("5H", waste="8C 2C", stock="JC"))
    assert not can_win(last_pass("5H", waste="8C 2C JC"))
    assert can_win(last_pass("5H", waste="8C 2C JC", stock="2D 3C TC JD"))
    assert can_win(last_pass("5H", waste="8C 2C JC", recycles=1))


def test_a_hint_takes_a_king_then_most_from_the_pyramid_and_the_waste_before_the_stock():
    def hint(pyramid, **piles):
        return str(hint_for([last_pass(pyramid, recycles=1, **piles)]).move)

    assert hint("KH  5H 8H", stock="KC") == "s"
    assert hint("KH  5H 8H", stock="5C", waste="8C") == "p1+p2"
    assert hint("5H", stock="8D", waste="8C") == "w+p0"
    assert hint("5H", stock="2D 8D", waste="JC") == "s+w"
    assert hint("5H", waste="8D 2D") == Turn.RECYCLE


def test_a_rewind_goes_back_no_further_than_the_latest_restart():
    state = GameState.begin(last_pass("5H", stock="8C 2C 3C"))
    for action in [*[Turn.DRAW] * 3, Command.RESTART] * 2 + [Turn.DRAW] * 2:
        state = state.after(action, 0)
    assert hint_for(list(state.history.backwards())) == Hint(None, 1)


def test_a_search_past_its_limit_says_so_and_spoils_no_later_answer():
    for start in map(start_of, WINNABLE[:10]):
        with pytest.raises(TooHard):
            solver_for(start, max_states=5).can_win(start)
        solver = solver_for(start)
        assert not solver.surely_wins(start, 5)
        assert solver.can_win(start)


def test_side_questions_that_are_too_hard_give_no_wrong_advice(monkeypatch):
    for name in ("_FOR_A_MOVE", "_FOR_A_STEP_BACK", "_FOR_A_WARNING"):
        monkeypatch.setattr(hints, name, 1)
    follow_hints(start := start_of(WINNABLE[0]))
    backwards = list(wander(start, Random(0)).history.backwards())
    hint = hint_for(backwards)
    assert hint.steps_back
    assert can_win(backwards[hint.steps_back])
    assert not throws_away_the_win(start, replace(start, recycles_left=0))


def test_dealing_passes_over_what_is_lost_or_hard(monkeypatch):
    monkeypatch.setattr(shuffling, "_STATES_PER_DEAL", 25)
    for seed in range(10):
        start = Position.dealt(shuffling.shuffled_until_winnable(Random(seed), CLASSIC), CLASSIC)
        assert solver_for(start, max_states=25).can_win(start)


def test_there_are_no_odds_for_a_classic_game():
    with pytest.raises(ValueError, match="classic rules"):
        Knowledge.of(GameState.begin(start_of(ORDINARY)))
