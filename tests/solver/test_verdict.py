import random
from functools import cache

import pytest

from game.engine.moves import Removal
from game.solver.verdict import can_win
from tests.support.deals import KNOWN, WINNABLE, dealt, played


def test_the_verdict_is_right_on_all_known_deals():
    assert len(KNOWN) == 300
    assert [can_win(dealt(each["deal"])) for each in KNOWN] == [each["solvable"] for each in KNOWN]


@cache
def wins_by_trying_everything(position):
    """Plays real moves in the stock's real order, with none of the solver's short cuts."""
    seen = set()
    while position not in seen and not position.is_won:
        seen.add(position)
        if any(wins_by_trying_everything(position.after(move)) for move in position.removals()):
            return True
        if position.stock or position.waste:
            position = position.after(position.next_turn)
    return position.is_won


@pytest.mark.parametrize("seed", range(4))
def test_the_verdict_on_endgames_matches_trying_everything(seed):
    chance, verdicts = random.Random(seed), []
    for known in chance.sample(WINNABLE, 50):
        position = played(dealt(known["deal"]), known["line"][: len(known["line"]) // 3])
        while position.left.bit_count() > 8 and not position.is_stuck:
            moves = position.legal_moves()
            position = position.after(
                chance.choice([m for m in moves if isinstance(m, Removal)] or moves)
            )
        if position.left.bit_count() <= 8:
            verdicts.append(can_win(position))
            assert verdicts[-1] == wins_by_trying_everything(position)
    assert set(verdicts) == {True, False}
