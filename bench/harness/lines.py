"""Ways to win a deal, so that no two players share one."""

from collections.abc import Iterator
from functools import cache, cached_property
from random import Random

from game.engine.position import Position
from game.solver.verdict import can_win
from tests.support.deals import dealt

MEAN_MOVES = 76
_LONGEST = 100
# How often a player overlooks what is on offer, while the lines so far are too long or too short.
_SELDOM, _OFTEN = 0.03, 0.12


def winning_lines(deal: str) -> Iterator[list[str]]:
    """The same in every run."""
    chance, seen, moves = Random(13), set[str](), 0
    while True:
        overlooks = _SELDOM if moves > MEAN_MOVES * len(seen) else _OFTEN
        fork, line = _fork_at(dealt(deal)), []
        while not fork.position.is_won:
            can_turn = fork.position.stock or fork.position.waste
            turns = not fork.safe or (can_turn and chance.random() < overlooks)
            word, fork = fork.turn if turns else chance.choice(fork.safe)
            line.append(word)
        if len(line) <= _LONGEST and (text := " ".join(line)) not in seen:
            seen.add(text)
            moves += len(line)
            yield line


class _Fork:
    """The ways on from a position, which thousands of lines pass through."""

    def __init__(self, position: Position) -> None:
        self.position = position

    @cached_property
    def safe(self) -> list[tuple[str, "_Fork"]]:
        after = ((str(move), self.position.after(move)) for move in self.position.removals())
        return [(word, _fork_at(position)) for word, position in after if can_win(position)]

    @cached_property
    def turn(self) -> tuple[str, "_Fork"]:
        move = self.position.next_turn
        return str(move), _fork_at(self.position.after(move))


_fork_at = cache(_Fork)
