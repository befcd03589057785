"""The fewest moves that win a position, with all cards known."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import count, pairwise

from game.engine.cards import KING, PAIR_TOTAL
from game.engine.moves import WASTE, Move, removal
from game.engine.position import Position
from game.engine.pyramid import open_places
from game.solver.verdict import can_win

MAX_STATES = 3_000_000
_LOST = 99

_State = tuple[int, int, int, int, int]  # Places left, spare counts, talon, waste, unturned kings.


class TooHard(Exception):
    """The search outgrew MAX_STATES."""


def shortest_line(position: Position) -> list[Move] | None:
    """A winning line with the fewest moves, or None if the game is lost."""
    if not can_win(position):
        return None
    values = [card.value for card in position.pyramid]
    talon = position.waste + position.stock
    of_value = [sum(1 << i for i, c in enumerate(talon) if c.value == v) for v in range(KING + 1)]
    kings = of_value[KING]

    def options(left: int, spare: int) -> Iterator[tuple[int, int, int]]:
        places = open_places(left)
        for place in places:
            if values[place] == KING:
                yield left ^ 1 << place, spare, 0
                return
        for index, place in enumerate(places):
            partner = PAIR_TOTAL - values[place]
            for other in places[:index]:
                if values[other] == partner:
                    yield left ^ 1 << place ^ 1 << other, spare, 0
            if spare >> 3 * partner & 7:
                yield left ^ 1 << place, spare - (1 << 3 * partner), partner

    @cache
    def fewest(left: int, spare: int) -> int:
        if not left:
            return 0
        return 1 + min((fewest(a, b) for a, b, _ in options(left, spare)), default=_LOST)

    @cache
    def good(left: int, spare: int) -> list[tuple[int, int, int]]:
        return [step for step in options(left, spare) if fewest(*step[:2]) < _LOST]

    def steps(state: _State) -> Iterator[tuple[int, _State]]:
        left, spare, cards, waste, fresh = state
        top = 1 << (waste & ~kings).bit_length() >> 1
        fresh &= ~(waste & -top) if top else ~waste
        for after, fewer, value in good(left, spare):
            if not value:
                yield 1, (after, fewer, cards, waste, fresh)
            choices = cards & of_value[value]
            while choices:
                card = choices & -choices
                choices ^= card
                below = card - 1
                if card == top:
                    dug = waste & ~below
                    yield dug.bit_count(), (after, fewer, cards ^ dug, waste ^ dug, fresh)
                if card & waste:
                    drawn = cards & (below | ~waste)
                    cost = drawn.bit_count() + 3
                else:
                    drawn = cards & below & ~waste
                    cost = drawn.bit_count() + 2
                rest = cards ^ card ^ (drawn & kings & ~fresh)
                yield cost, (after, fewer, rest, rest & below, fresh & ~drawn)

    spare = sum(1 << 3 * card.value for card in talon)
    start = (position.left, spare, (1 << len(talon)) - 1, (1 << len(position.waste)) - 1, kings)
    best: dict[_State, tuple[int, _State]] = {start: (0, start)}
    queue = defaultdict(list, {0: [(0, start)]})
    for bound in count():
        while queue[bound]:
            moves, state = queue[bound].pop()
            if best[state][0] < moves:
                continue
            if not state[0]:
                path = [state]
                while path[-1] != start:
                    path.append(best[path[-1]][1])
                return _line(position, path[::-1], kings)
            for cost, after in steps(state):
                if after not in best or moves + cost < best[after][0]:
                    best[after] = moves + cost, state
                    queue[moves + cost + fewest(*after[:2])].append((moves + cost, after))
            if len(best) > MAX_STATES:
                raise TooHard
    raise AssertionError


def _line(position: Position, path: list[_State], kings: int) -> list[Move]:
    talon = position.waste + position.stock
    doomed = {card for i, card in enumerate(talon) if (kings & ~path[-1][2]) >> i & 1}
    line: list[Move] = []
    for before, after in pairwise(path):
        slots = [place for place in open_places(before[0]) if not after[0] >> place & 1]
        if used := (before[2] ^ after[2]) & ~kings:
            slots.append(WASTE)
            while position.waste[-1:] != (talon[used.bit_length() - 1],):
                on_king = position.waste and position.waste[-1] in doomed
                line.append(removal(WASTE) if on_king else position.next_turn)
                position = position.after(line[-1])
        line.append(removal(*slots))
        position = position.after(line[-1])
    return line
