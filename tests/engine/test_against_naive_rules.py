import random
from functools import cache

from game.engine.cards import PACK
from game.engine.moves import SLOT_NAMES, Command, IllegalMove, Turn, parse_move, removal
from game.engine.state import GameState
from game.engine.view import View
from tests.engine.naive import NaiveTable
from tests.support.deals import dealt

EVERY_MOVE = [*Turn, *{removal(*{first, second}) for first in SLOT_NAMES for second in SLOT_NAMES}]


def random_game(seed):
    """Yields the engine's state and the naive table after each step, undos and restarts too."""
    chance = random.Random(seed)
    deal = " ".join(map(str, chance.sample(PACK, 52)))
    state, past, future = GameState.begin(dealt(deal)), [NaiveTable(deal)], []
    for _ in range(160):
        yield state, past[-1]
        moves, roll = sorted(past[-1].legal_moves()), chance.random()
        if not moves:
            return
        if roll < 0.1 and len(past) > 1:
            state = state.after(Command.UNDO, 0)
            future.append(past.pop())
        elif roll < 0.5 and future:
            state = state.after(Command.REDO, 0)
            past.append(future.pop())
        elif roll > 0.997:
            state, past, future = state.after(Command.RESTART, 0), [*past, past[0]], []
        else:
            move = chance.choice(moves + [move for move in moves if "p" in move] * 5)
            state, future = state.after(parse_move(move), 0), []
            past.append(past[-1].after(move))


@cache
def random_steps():
    return [each for seed in range(15) for each in enumerate(random_game(seed))]


def layout(position):
    pyramid = [
        str(card) if position.left >> n & 1 else None for n, card in enumerate(position.pyramid)
    ]
    piles = (position.stock, position.waste, position.discard)
    return [pyramid, *([str(card) for card in pile] for pile in piles)]


def is_accepted(position, move):
    try:
        position.after(move)
    except IllegalMove:
        return False
    return True


def test_the_engine_agrees_with_the_naive_rules():
    stuck = 0
    for step, (state, table) in random_steps():
        position = state.position
        pyramid = [card for row in table.rows for card in row]
        assert layout(position) == [pyramid, table.stock, table.waste, table.discard]
        cards = [card for pile in layout(position) for card in pile if card]
        assert sorted(cards) == sorted(map(str, PACK))
        assert {str(move) for move in position.legal_moves()} == table.legal_moves()
        assert state.moves == step
        if step % 10 == 0:
            accepted = {str(move) for move in EVERY_MOVE if is_accepted(position, move)}
            assert accepted == table.legal_moves()
            assert position.is_stuck == table.is_stuck()
            stuck += position.is_stuck
    assert stuck >= 10


def test_any_move_then_undo_restores_the_board_exactly():
    for _, (state, _) in random_steps()[::3]:
        for move in state.position.legal_moves():
            moved = state.after(move, 0)
            if moved.position.is_won:
                continue
            undone = moved.after(Command.UNDO, 0)
            assert layout(undone.position) == layout(state.position)
            assert View.of(undone, 0).in_play == View.of(state, 0).in_play
            assert layout(undone.after(Command.REDO, 0).position) == layout(moved.position)


def test_the_view_holds_only_face_up_cards():
    for _, (state, table) in random_steps()[::3]:
        view, uncovered = repr(View.of(state, 0)), set(table.open_cards().values())
        shown = {str(card) for card in PACK if repr(card) in view}
        assert uncovered <= shown <= {*uncovered, *table.waste, *table.discard}
