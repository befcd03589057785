"""The engine under the classic rules, against their naive statement."""

import random
from functools import cache, reduce

import pytest

from game.engine.cards import PACK
from game.engine.deal import Deal
from game.engine.known_cards import KnownCards
from game.engine.moves import Command, Hint, IllegalMove, Refusal, Turn, parse_move
from game.engine.position import Position
from game.engine.rules import CLASSIC
from game.engine.state import GameState
from game.engine.story import line_to
from game.engine.view import View
from tests.engine.naive_classic import ClassicTable
from tests.engine.test_against_naive_rules import EVERY_MOVE, is_accepted
from tests.support.deals import QUICK, dealt, played
from tests.support.endgames import as_table, endgame

ONE_PASS = ["draw"] * 24
START = Position.dealt(Deal.parse(QUICK), CLASSIC)


@cache
def random_game(seed):
    """The engine's state and the naive table after each step, undos and restarts too."""
    chance = random.Random(seed)
    deal = Deal(tuple(chance.sample(PACK, 52)))
    state = GameState.begin(Position.dealt(deal, CLASSIC))
    past, future, steps = [ClassicTable.dealt(str(deal))], [], []
    while True:
        steps.append((state, past[-1]))
        moves, roll = sorted(past[-1].legal_moves()), chance.random()
        if not moves:
            return steps
        if roll < 0.1 and len(past) > 1:
            state = state.after(Command.UNDO, 0)
            future.append(past.pop())
        elif roll < 0.5 and future:
            state = state.after(Command.REDO, 0)
            past.append(future.pop())
        elif roll > 0.995:
            state, past, future = state.after(Command.RESTART, 0), [*past, past[0]], []
        else:
            move = chance.choice(moves)
            state, future = state.after(parse_move(move), 0), []
            past.append(past[-1].after(move))


GAMES = range(12)


def test_the_engine_agrees_with_the_naive_rules():
    piles_used = set()
    for seed in GAMES:
        for step, (state, table) in enumerate(random_game(seed)):
            position, legal = state.position, table.legal_moves()
            assert as_table(position) == table
            assert {str(move) for move in position.legal_moves()} == legal
            piles_used |= {move.rstrip("0123456789") for move in legal}
            if step % 10 == 0 or not legal:
                assert {str(move) for move in EVERY_MOVE if is_accepted(position, move)} == legal
        assert View.of(state, 0).stuck != table.is_won()  # No move remains.
    assert piles_used >= {"s", "s+w", "s+p", "w", "w+p", "recycle"}


def can_clear_a_card(table):
    moves = table.legal_moves()
    return any("p" in move for move in moves) or any(
        can_clear_a_card(table.after(move)) for move in moves
    )


def test_a_game_is_stuck_when_no_move_remains_and_never_while_a_card_can_leave_the_pyramid():
    positions = [endgame(seed, most_spare=6) for seed in range(300)]
    stuck = [position for position in positions if position.is_stuck]
    assert not any(can_clear_a_card(as_table(position)) for position in stuck)
    assert all(each.is_stuck for each in positions if not as_table(each).legal_moves())
    assert len(stuck) >= 10


def test_a_page_is_told_each_card_once_it_has_shown_and_no_sooner():
    for seed in GAMES:
        steps = random_game(seed)
        known, shown, told = KnownCards(steps[0][0].start), set(), set()
        for step, (state, table) in enumerate(steps):
            shown |= {*filter(None, table.pyramid), *table.stock[:1], *table.waste}
            told |= set(known.news(state).get("seen", {}).values())
            assert told == shown
            assert not state.is_known_stuck or len(shown) == len(PACK)
            if step < 30:
                view = repr(View.of(state, 0))
                assert not any(repr(card) in view for card in state.position.stock[1:])


def test_the_line_to_a_position_replays_to_it():
    for seed in GAMES:
        for state, table in random_game(seed)[::-20]:
            assert as_table(reduce(Position.after, line_to(state), state.start)) == table


def test_a_third_recycle_is_refused_until_an_undo_or_a_restart_gives_a_pass_back():
    line = [*ONE_PASS, "recycle", *ONE_PASS, "recycle"]
    state = GameState.begin(START)
    for move in line:
        state = state.after(parse_move(move), 0)
    with pytest.raises(IllegalMove) as raised:
        played(state.position, [*ONE_PASS, "recycle"])
    assert raised.value.refusal is Refusal.NO_PASSES_LEFT
    after = [state.after(each, 0) for each in (Command.PAUSE, Command.UNDO, Command.RESTART)]
    assert [View.of(each, 0).recycles_left for each in after] == [0, 1, 2]


def test_the_same_cards_are_another_position_in_another_pass_or_by_other_rules():
    assert len({START, played(START, [*ONE_PASS, "recycle"]), dealt(QUICK)}) == 3
    state = GameState.begin(START).after(hint := Hint(Turn.DRAW), 0)
    for move in [*ONE_PASS, "recycle"]:
        state = state.after(parse_move(move), 0)
    assert state.after(hint, 0).score(0).hints == 2


def test_a_paused_game_shows_no_card():
    paused = GameState.begin(START).after(Command.PAUSE, 0)
    assert "Card" not in repr(View.of(paused, 0))
    assert "seen" not in KnownCards(START).news(paused)
