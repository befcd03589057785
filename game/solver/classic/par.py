"""The fewest moves that win a classic position, with all cards known.

An A* search over the moves that touch stock or waste, with the half moves and the outlooks of the
Danish search. An outlook knows nothing of order, nor that `s+w` takes spare cards away, so it can
only hope for too much: the row decides which cards can be had.
"""

from collections import defaultdict
from typing import TypeAlias

from game.engine.cards import KING, PAIR_TOTAL
from game.engine.moves import STOCK, WASTE, Move, Turn, removal
from game.engine.position import Position
from game.engine.pyramid import open_places
from game.solver.classic.passing import Passing
from game.solver.outlooks import NO_SPARE, Outlook, Outlooks

_STOCK_KING, _WASTE_KING, _BOTH = removal(STOCK), removal(WASTE), removal(STOCK, WASTE)

# A whole move, or the slot and value of a card that goes with one in the pyramid.
_Deed: TypeAlias = Move | tuple[int, int]
# The cost so far, the outlook, waste, stock and recycles left, the last deed, and the step before.
_Step: TypeAlias = "tuple[int, Outlook, int, int, int, _Deed, _Step | None]"


def classic_line(position: Position, max_states: int) -> list[Move] | None:
    """The position must be winnable. None if there is no room to find its shortest win."""
    outlooks = Outlooks(position)
    deeds = _search(position, outlooks, max_states)
    return None if deeds is None else _line(position, outlooks, deeds)


def _search(position: Position, outlooks: Outlooks, max_states: int) -> list[_Deed] | None:
    passing = Passing(position.waste + position.stock)
    values, least_cost = passing.values, passing.least_cost
    costs: defaultdict[Outlook, dict[int, int]] = defaultdict(dict)
    queue: defaultdict[int, list[_Step]] = defaultdict(list)
    bound = states = 0

    def reach(step: _Step) -> None:
        nonlocal states
        cost, outlook, waste, stock, recycles, _, _ = step
        known, row = costs[outlook], waste | stock << 24 | recycles << 48
        if row not in known or cost < known[row]:
            known[row] = cost
            states += 1
            rest = least_cost(waste, stock, recycles, outlook.demand)
            if rest is not None:
                # No win costs less than the bound, or the search would have ended.
                queue[max(cost + rest, bound)].append(step)

    waste = (1 << len(position.waste)) - 1
    stock = (1 << len(values)) - 1 ^ waste
    reach((0, outlooks.first, waste, stock, position.recycles_left or 0, Turn.DRAW, None))
    while states + outlooks.room <= max_states:
        if not queue[bound]:
            del queue[bound]
            bound = min(queue)
        # Last in, first out: among equal estimates, follow the line that has come furthest.
        step = queue[bound].pop()
        cost, outlook, waste, stock, recycles, _, _ = step
        if outlook.is_won:
            return _deeds_to(step)
        if costs[outlook][waste | stock << 24 | recycles << 48] < cost:
            continue
        s, w = stock & -stock, 1 << waste.bit_length() >> 1
        s_value = values[s.bit_length() - 1] if s else NO_SPARE
        w_value = values[w.bit_length() - 1] if w else NO_SPARE
        if w_value == KING:
            reach((cost + 2, outlook, waste ^ w, stock, recycles, _WASTE_KING, step))
        if s_value == KING:
            # Drawing it costs the same, and leaves it in the way.
            reach((cost + 2, outlook, waste, stock ^ s, recycles, _STOCK_KING, step))
        elif s:
            reach((cost + 2, outlook, waste | s, stock ^ s, recycles, Turn.DRAW, step))
            if s_value + w_value == PAIR_TOTAL:
                reach((cost + 2, outlook, waste ^ w, stock ^ s, recycles, _BOTH, step))
        elif recycles:
            reach((cost + 2, outlook, 0, waste, recycles - 1, Turn.RECYCLE, step))
        for value, onward in outlooks.after(outlook):
            if value == w_value:
                reach((cost + 1, onward, waste ^ w, stock, recycles, (WASTE, value), step))
            if value == s_value:
                reach((cost + 1, onward, waste, stock ^ s, recycles, (STOCK, value), step))
    return None


def _deeds_to(step: _Step) -> list[_Deed]:
    deeds = []
    while before := step[-1]:
        deeds.append(step[-2])
        step = before
    return deeds[::-1]


def _line(position: Position, outlooks: Outlooks, deeds: list[_Deed]) -> list[Move]:
    """Puts the pyramid's own removals in among the deeds."""
    used = [deed[1] for deed in deeds if isinstance(deed, tuple)]
    line: list[Move] = []
    before, coming = position.left, iter(deeds)
    for left, value in outlooks.clearing(used):
        slots = [place for place in open_places(before) if not left >> place & 1]
        if value != NO_SPARE:
            while not isinstance(deed := next(coming), tuple):
                line.append(deed)
            slots.append(deed[0])
        line.append(removal(*slots))
        before = left
    return line
