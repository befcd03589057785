"""The exact chance of winning blind, worked out plainly, as a check on the coach.

It shares no code with `game.solver`. It reads the seen cards from the game itself, counts the
spare cards value by value, and tries every removal but two kinds that can't matter.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from math import comb, prod

from game.engine.cards import KING, PAIR_TOTAL
from game.engine.pyramid import PLACES, open_places
from game.engine.state import GameState

FACE_DOWN, FREE = 0, KING
# The values by place, with None where a card has gone; the spare values; and the face-down ones.
Pyramid = tuple[int | None, ...]
Cards = tuple[int, ...]


class TooBig(Exception):
    pass


def exact_chances(state: GameState, most_states: int) -> dict[tuple[int, ...], float]:
    """By a removal's places, for each that is known to be possible. The best of all is under ()."""
    position = state.position
    left = {place: position.pyramid[place] for place in PLACES if position.left >> place & 1}
    shown = {place: card.value if card in state.seen else FACE_DOWN for place, card in left.items()}
    pyramid, rest = tuple(map(shown.get, PLACES)), position.stock + position.waste
    spare = tuple(card.value for card in rest if card in state.seen)
    unseen = Counter(card.value for card in (*left.values(), *rest) if card not in state.seen)
    search, room = _Search(most_states), pyramid.count(FACE_DOWN)
    if comb(unseen.total(), room) > most_states:
        raise TooBig
    chances = dict.fromkeys([(), *_removals(pyramid, spare)], 0.0)
    # Looking through the stock is free, so whatever is done first, that comes next.
    for hidden in set(combinations(sorted(unseen.elements()), room)):
        ways = prod(comb(unseen[value], count) for value, count in Counter(hidden).items())
        all_spare = (*spare, *(unseen - Counter(hidden)).elements())
        for places in chances:
            chance = search.after(pyramid, all_spare, hidden, places)
            chances[places] += chance * ways / comb(unseen.total(), room)
    return chances


class _Search:
    def __init__(self, most_states: int) -> None:
        self._most_states = most_states
        self._known: dict[tuple[Pyramid, Cards, Cards], float] = {}

    def after(self, pyramid: Pyramid, spare: Cards, hidden: Cards, places: Cards) -> float:
        if len(places) == 1 and (value := pyramid[places[0]]) and value != FREE:
            spare = _without(spare, PAIR_TOTAL - value)
        for place in places:
            pyramid = _with(pyramid, place, None)
        # A value is as free as a king if it and its partner both have spares enough.
        cards = (*pyramid, *hidden)
        short = {
            each
            for each in set(cards)
            if each and each != FREE and cards.count(each) > spare.count(PAIR_TOTAL - each)
        }
        if not short:
            return 1
        short |= {PAIR_TOTAL - each for each in short}
        return self._chance(
            tuple(FREE if each and each not in short else each for each in pyramid),
            tuple(sorted(each for each in spare if each in short)),
            tuple(sorted(each if each in short else FREE for each in hidden)),
        )

    def _chance(self, pyramid: Pyramid, spare: Cards, hidden: Cards) -> float:
        while free := [place for place in _open(pyramid) if pyramid[place] == FREE]:
            pyramid = _with(pyramid, free[0], None)
        if (key := (pyramid, spare, hidden)) not in self._known:
            if len(self._known) >= self._most_states:
                raise TooBig
            self._known[key] = self._weigh(*key)
        return self._known[key]

    def _weigh(self, pyramid: Pyramid, spare: Cards, hidden: Cards) -> float:
        for place in _open(pyramid):
            if pyramid[place] == FACE_DOWN:
                return sum(
                    hidden.count(value)
                    * self._chance(_with(pyramid, place, value), spare, _without(hidden, value))
                    for value in set(hidden)
                ) / len(hidden)
        best = 0.0
        for places in _removals(pyramid, spare):
            if best < 1:
                best = max(best, self.after(pyramid, spare, hidden, places))
        return best


def _removals(pyramid: Pyramid, spare: Cards) -> Iterator[Cards]:
    values = {place: pyramid[place] or 0 for place in _open(pyramid)}
    yield from ((a, b) for a, b in combinations(values, 2) if values[a] + values[b] == PAIR_TOTAL)
    yield from ((p,) for p, value in values.items() if value == KING or PAIR_TOTAL - value in spare)


def _open(pyramid: Pyramid) -> Cards:
    return open_places(sum(1 << place for place, each in enumerate(pyramid) if each is not None))


def _with(pyramid: Pyramid, place: int, value: int | None) -> Pyramid:
    return (*pyramid[:place], value, *pyramid[place + 1 :])


def _without(cards: Cards, value: int) -> Cards:
    index = cards.index(value)
    return cards[:index] + cards[index + 1 :]
