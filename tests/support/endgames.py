"""Small classic positions, and what the naive rules make of them."""

from functools import cache
from random import Random

from game.engine.cards import KING, PACK, PAIR_TOTAL
from game.engine.position import Position
from game.engine.pyramid import FULL, PLACES, open_places
from game.engine.rules import CLASSIC
from tests.engine.naive_classic import ClassicTable, fewest_moves


def endgame(seed, most_in_pyramid=9, most_spare=10):
    """What is gone went in pairs, as in a real game. Few values are left, so choices are many."""
    chance, left = Random(seed), FULL
    size = chance.randint(most_in_pyramid // 2, most_in_pyramid)
    while left.bit_count() > size:
        left ^= 1 << chance.choice(open_places(left))
    pack = chance.sample(PACK, len(PACK))
    alike = {value: [card for card in pack if card.value == value] for value in range(1, KING + 1)}
    count = size + chance.randint(most_spare // 2, most_spare)
    lows = chance.sample(range(1, 7), chance.randint(count // 8 + 1, 6))
    pairs = [pair for low in lows for pair in zip(alike[low], alike[PAIR_TOTAL - low], strict=True)]
    kings = alike[KING][: count % 2 + chance.choice([0, 0, 2])]
    cards = kings + [
        card for pair in chance.sample(pairs, (count - len(kings)) // 2) for card in pair
    ]
    chance.shuffle(cards)
    gone = [card for card in pack if card not in cards]
    fillers = iter(gone)
    pyramid = tuple(cards.pop() if left >> place & 1 else next(fillers) for place in PLACES)
    drawn, recycles = chance.randint(0, len(cards)), chance.choice([0, 0, 0, 1, 1, 2])
    stock, waste = tuple(cards[drawn:]), tuple(cards[:drawn])
    return Position(pyramid, left, stock, waste, tuple(gone), CLASSIC, recycles)


def as_table(position):
    cards = enumerate(position.pyramid)
    return ClassicTable(
        tuple(str(card) if position.left >> place & 1 else None for place, card in cards),
        tuple(map(str, position.stock)),
        tuple(map(str, position.waste)),
        position.recycles_left,
    )


@cache
def naive_par(position):
    """None if the game is lost."""
    return fewest_moves(as_table(position))
