import random
from functools import reduce

import pytest

from game.engine.cards import PACK
from game.engine.position import Position
from game.engine.pyramid import FULL, open_places
from game.solver.par import TooHard, shortest_line
from tests.support.deals import (
    ORDINARY,
    QUICK,
    QUICK_LINE,
    UNWINNABLE,
    WINNABLE,
    dealt,
    drawn,
    played,
)


def par(position):
    """The shortest line's length, once the engine has agreed that it wins."""
    line = shortest_line(position)
    if line is None:
        return None
    assert reduce(Position.after, line, position).is_won
    return len(line)


def written(position):
    return " ".join(map(str, shortest_line(position)))


@pytest.mark.parametrize("known", WINNABLE[5::40], ids=lambda known: known["deal"][:8])
def test_par_is_right_on_a_sample_of_known_deals(known):
    assert par(dealt(known["deal"])) == known["par"]


def test_the_rest_of_a_shortest_line_is_shortest_too():
    for known in WINNABLE[::10]:
        done = known["par"] // 2
        assert par(played(dealt(known["deal"]), known["line"][:done])) == known["par"] - done


def test_a_lost_deal_has_no_line():
    assert {par(dealt(known["deal"])) for known in UNWINNABLE[:20]} == {None}


def test_a_won_game_needs_no_moves():
    assert shortest_line(played(dealt(QUICK), QUICK_LINE)) == []


def test_a_pyramid_that_pairs_off_never_touches_the_stock():
    assert par(dealt(QUICK)) == len(QUICK_LINE)


def test_a_king_that_is_passed_once_is_left_alone():
    assert written(drawn("6H", stock="KS 7C")) == "draw draw w+p0"


def test_a_king_is_removed_to_reach_the_card_beneath():
    assert written(drawn("6H", waste="2D 3D 7C KS")) == "w w+p0"


def test_recycling_can_be_quicker_than_removing_kings():
    assert written(drawn("6H", waste="7C KS KH KD")) == "recycle draw w+p0"


def test_a_buried_king_cannot_be_removed_before_it_is_drawn_again():
    assert written(drawn("6H", waste="KS 7C 2D")) == "recycle draw draw w+p0"


def test_a_search_that_outgrows_its_room_gives_up():
    with pytest.raises(TooHard):
        shortest_line(dealt(ORDINARY), max_states=1000)


def par_by_trying_everything(position):
    """Breadth first over real moves, with none of the solver's short cuts."""
    seen, frontier, moves = {position}, {position}, 0
    while frontier and not any(each.is_won for each in frontier):
        frontier = {each.after(move) for each in frontier for move in each.legal_moves()} - seen
        seen |= frontier
        moves += 1
    return moves if frontier else None


def endgame(chance, places=6, spares=8):
    """Few values and every king, so that twins, rival partners and kings in the way are common."""
    lows = chance.sample(range(1, 7), chance.choice([2, 3]))
    cards = [c for c in PACK if c.is_king or c.value in lows or c.partner_value in lows]
    chance.shuffle(cards)
    left = FULL
    while left.bit_count() > places:
        left ^= 1 << chance.choice(open_places(left))
    pyramid = tuple(cards.pop() if left >> place & 1 else PACK[0] for place in range(28))
    turned = chance.randint(0, spares)
    return Position(pyramid, left, tuple(cards[turned:spares]), tuple(cards[:turned]))


@pytest.mark.parametrize("seed", range(2))
def test_par_on_endgames_matches_trying_everything(seed):
    chance = random.Random(seed)
    positions = [endgame(chance) for _ in range(60)]
    expected = [par_by_trying_everything(position) for position in positions]
    assert [par(position) for position in positions] == expected
    assert None in expected
    assert any(expected)
