"""Small positions made to order, and a deal and an opening that lead to each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from game.engine.cards import KING, PACK, PAIR_TOTAL, SUITS, Card
from game.engine.deal import Deal
from game.engine.moves import WASTE, Move, Turn, removal
from game.engine.pyramid import COVERED_BY, PLACES, ROWS, open_places
from game.solver.knowledge import UNSEEN, Knowledge
from game.solver.pairings import LOW_VALUES
from tools.journey.dice import Dice

ROWS_USED = 5  # The board shows what the player knows where the other two would lie.
MOST_SPARES = 8
_STOCK = len(PACK) - len(PLACES)


def endgame(cards: int, dice: Dice) -> Knowledge | None:
    """With every card known. Only one or two values have too few partners among the spares."""
    left, lows = dice.pick(_shapes(cards)), dice.shuffled(LOW_VALUES)
    pyramid: list[int] = []
    spare: list[int] = []
    for _ in range(dice.pick((1, 2))):
        low = lows.pop()
        alike = dice.shuffled([low, PAIR_TOTAL - low] * dice.pick((2, 3, 3, 4, 4)))
        count = dice.pick((1, 2, 2, 3))
        spare += alike[:count]
        pyramid += alike[count:]
    others = dice.shuffled([KING, KING, *lows, *(PAIR_TOTAL - low for low in lows)])
    if not 0 <= cards - len(pyramid) <= len(others):
        return None
    others = others[: cards - len(pyramid)]
    spare += [PAIR_TOTAL - value for value in others if value != KING]
    if len(spare) > MOST_SPARES:
        return None
    gone = Counter(card.value for card in PACK) - Counter(pyramid + others + spare)
    dealt = iter(dice.shuffled(pyramid + others))
    by_place = tuple(next(dealt) if left >> place & 1 else UNSEEN for place in PLACES)
    return Knowledge(
        left, by_place, tuple(sorted(spare)), tuple(sorted(gone.elements())), dice.pick(spare)
    )


def leading_to(end: Knowledge, dice: Dice) -> tuple[Deal, list[Move]] | None:
    """The opening leaves every spare card in the waste. None if no game could get there."""
    kings = end.gone.count(KING)
    lows = dice.shuffled(value for value in end.gone if value in LOW_VALUES)
    # Each pair that is not made within the pyramid takes a card from the stock, as does a king.
    with_spare = _STOCK - len(end.spare) - kings
    pairs = len(lows) - with_spare
    cleared = [place for place in reversed(PLACES) if not end.left >> place & 1]
    if not 0 <= 2 * pairs <= len(ROWS[-1]):
        return None
    values, stock = list(end.pyramid), [KING] * kings
    opening: list[Move] = [Turn.DRAW, removal(WASTE)] * kings
    for low in lows:
        first, second = dice.shuffled((low, PAIR_TOTAL - low))
        values[place := cleared.pop(0)] = first
        if (pairs := pairs - 1) >= 0:
            values[other := cleared.pop(0)] = second
            opening.append(removal(place, other))
        else:
            stock.append(second)
            opening += [Turn.DRAW, removal(WASTE, place)]
    waste = dice.shuffled(end.spare)
    waste.remove(end.waste_top)
    opening += [Turn.DRAW] * len(end.spare)
    return Deal(tuple(_with_suits([*values, *stock, *waste, end.waste_top], dice))), opening


def _with_suits(values: Sequence[int], dice: Dice) -> Iterator[Card]:
    suits = {value: dice.shuffled(SUITS) for value in range(1, KING + 1)}
    return (Card(value, suits[value].pop()) for value in values)


@cache
def _shapes(cards: int) -> list[int]:
    """Those that play can leave, with a choice of open cards."""
    masks = (left for left in range(1 << ROWS[ROWS_USED].start) if left.bit_count() == cards)
    return [left for left in masks if _has_no_holes(left) and len(open_places(left)) > 1]


def _has_no_holes(left: int) -> bool:
    return all(left >> place & 1 or not left & COVERED_BY[place] for place in PLACES)
