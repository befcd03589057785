import pickle
import tracemalloc
from itertools import accumulate

from game.engine import story
from game.engine.hinted import Hinted
from game.engine.moves import Turn
from game.engine.position import Position
from game.engine.state import GameState
from tests.support.deals import ORDINARY, dealt
from tests.support.long_games import hinted_at_every_move

A, B, C = accumulate([Turn.DRAW] * 2, Position.after, initial=dealt(ORDINARY))


def test_it_reads_like_a_frozenset():
    hinted = Hinted().including(A).including(B).including(A)
    assert (len(hinted), list(hinted), B in hinted, C in hinted) == (2, [A, B], True, False)
    assert hinted == frozenset({B, A}) == pickle.loads(pickle.dumps(hinted)) != Hinted([A])
    assert (hash(hinted), hinted | {C}) == (hash(frozenset({A, B})), {A, B, C})


def test_neither_a_later_hint_nor_another_branch_changes_it():
    none = Hinted()
    first = none.including(A)
    one_way, another = first.including(B), first.including(C)
    assert [none, first, one_way, another] == [set(), {A}, {A, B}, {A, C}]
    assert (B in first, B in another, C in one_way) == (False, False, False)


def test_the_steps_of_a_game_with_a_hint_at_every_move_take_linear_memory():
    log = [(action, 0) for action in hinted_at_every_move(A, 1000)]
    tracemalloc.start()
    steps = story.steps(GameState.begin(A), log)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(steps[-1].state.hinted) > 500
    assert kept < 1500 * len(steps)
