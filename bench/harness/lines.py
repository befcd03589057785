"""Ways to win a deal, so that no two players need share one."""

from collections.abc import Iterator
from random import Random

from game.solver.verdict import can_win
from tests.support.deals import dealt

# How often a player overlooks what is on offer. It gives the daily 76 moves on average.
OVERLOOKS = 0.06
_LONGEST = 100
_MOST_TRIES = 20


def winning_lines(deal: str) -> Iterator[list[str]]:
    """Endless, and the same in every run."""
    chance, seen = Random(13), set[str]()
    while True:
        for _ in range(_MOST_TRIES):
            line = _winning_line(deal, chance)
            if len(line) <= _LONGEST and " ".join(line) not in seen:
                break
        seen.add(" ".join(line))
        yield line


def _winning_line(deal: str, chance: Random) -> list[str]:
    position, line = dealt(deal), []
    while not position.is_won:
        safe = [move for move in position.removals() if can_win(position.after(move))]
        overlooks = (position.stock or position.waste) and chance.random() < OVERLOOKS
        move = chance.choice(safe) if safe and not overlooks else position.next_turn
        line.append(str(move))
        position = position.after(move)
    return line
