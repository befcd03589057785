from random import Random

from game.engine.pyramid import BLOCKED_BY, CAN_MEET, FULL, PLACES
from game.solver.masks import behind, cards_in, mask_of


def test_a_place_is_behind_a_set_if_one_of_them_blocks_it():
    chance = Random(1)
    sets = [mask_of(chance.sample(PLACES, size)) for size in range(8) for _ in range(30)]
    for mask in (*sets, FULL):
        assert behind(mask) == mask_of([place for place in PLACES if BLOCKED_BY[place] & mask])


def test_cards_come_from_the_last_place_to_the_first():
    assert cards_in(mask_of([0, 27, 9])) == tuple((1 << p, CAN_MEET[p]) for p in (27, 9, 0))
