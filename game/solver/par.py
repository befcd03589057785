"""The fewest moves that win a position, with all cards known.

The Danish search is an A* whose steps are "bring up this spare card and use it". Costs are in
half moves. Were every pyramid card but the kings paired within the pyramid, each would cost half a
move; one that pairs with a spare card costs a whole. So winning lines differ only by half a move
for each spare card used, and by the moves spent bringing those cards up.
"""

from collections import defaultdict
from itertools import pairwise
from typing import TypeAlias

from game.engine.moves import WASTE, Move, removal
from game.engine.position import Position
from game.engine.pyramid import open_places
from game.engine.rules import CLASSIC
from game.solver.classic.par import classic_line
from game.solver.outlooks import NO_SPARE, Outlook, Outlooks
from game.solver.spares import Row, Spares
from game.solver.too_hard import TooHard as TooHard
from game.solver.verdict import can_win

MAX_STATES = 1_500_000

# The cost so far, where that leads, and the step before.
_Step: TypeAlias = "tuple[int, Outlook, Row, _Step | None]"


def shortest_line(position: Position, *, max_states: int = MAX_STATES) -> list[Move] | None:
    """A winning line with the fewest moves, or None if the game is lost.

    Raises TooHard rather than hold more than about `max_states` states, or if the verdict does.
    """
    if not can_win(position):
        return None
    search = classic_line if position.rules == CLASSIC else _danish_line
    line = search(position, max_states)
    if line is None:
        # Raised here, so that the traceback does not keep the search's memory.
        raise TooHard(f"more than {max_states} states")
    return line


def _danish_line(position: Position, max_states: int) -> list[Move] | None:
    outlooks, spares = Outlooks(position), Spares(position)
    rows = _search(outlooks, spares, max_states)
    return None if rows is None else _line(position, outlooks, spares, rows)


def _search(outlooks: Outlooks, spares: Spares, max_states: int) -> list[Row] | None:
    """The rows along a cheapest win, or None if there is no room to find one."""
    costs: defaultdict[Outlook, dict[Row, int]] = defaultdict(dict)
    costs[outlooks.first][spares.first] = 0
    queue: defaultdict[int, list[_Step]] = defaultdict(list)
    queue[0].append((0, outlooks.first, spares.first, None))
    bound = states = 0
    while states + outlooks.room <= max_states:
        if not queue[bound]:
            bound = min(estimate for estimate, steps in queue.items() if steps)
        # Last in, first out: among equal estimates, follow the line that has come furthest.
        step = queue[bound].pop()
        cost, outlook, row, _ = step
        if outlook.is_won:
            return _rows_to(step)
        if costs[outlook][row] < cost:
            continue
        for value, onward in outlooks.after(outlook):
            known, demand = costs[onward], onward.demand
            for turns, after in spares.takings(row, value):
                total = cost + 2 * turns + 1
                if after not in known or total < known[after]:
                    known[after] = total
                    states += 1
                    estimate = total + demand.fewest + 2 * spares.fewest_turns(after, demand)
                    # No win costs less than the bound, or the search would have ended.
                    queue[max(estimate, bound)].append((total, onward, after, step))
    return None


def _rows_to(step: "_Step | None") -> list[Row]:
    rows = []
    while step:
        _, _, row, step = step
        rows.append(row)
    return rows[::-1]


def _line(position: Position, outlooks: Outlooks, spares: Spares, rows: list[Row]) -> list[Move]:
    """Spells out the search's steps as moves."""
    gone = [(before[0] ^ after[0]) & ~spares.kings for before, after in pairwise(rows)]
    used = [spares.cards[card.bit_length() - 1] for card in gone]
    kept = {card for index, card in enumerate(spares.cards) if rows[-1][0] >> index & 1}
    line: list[Move] = []
    for left, value in outlooks.clearing([card.value for card in used]):
        slots = [place for place in open_places(position.left) if not left >> place & 1]
        if value != NO_SPARE:
            slots.append(WASTE)
            wanted = used.pop(0)
            while (top := position.in_play().get(WASTE)) != wanted:
                in_the_way = top and top.is_king and top not in kept
                line.append(removal(WASTE) if in_the_way else position.next_turn)
                position = position.after(line[-1])
        line.append(removal(*slots))
        position = position.after(line[-1])
    return line
