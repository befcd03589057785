"""Whether the coach's mistakes are mistakes, by exact search: `python -m bench.grades`."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice
from random import Random
from typing import NamedTuple
from unittest.mock import patch

from bench.exact import TooBig, exact_chances
from bench.harness.figures import Figure, conclude, heading
from game.dealing.shuffling import shuffled_until_winnable
from game.engine.moves import Move, Removal, Turn
from game.engine.position import Position
from game.engine.state import GameState
from game.solver import coach
from game.solver.blind import blind_line
from game.solver.knowledge import Knowledge
from tests.support import styles

CHOICES = 2000
SEED = 26  # Never tune the coach on these deals.
MOST_HIDDEN, MOST_STATES = 9, 10_000
BLIND_EVERY = 10  # Its games take a hundred times as long as the others'.
AS_GOOD, FAR_WORSE = 0.02 + 1e-9, 0.10 - 1e-9


class Case(NamedTuple):
    choice: coach.Choice
    cost: float  # The best exact chance, less that of the move.


def cases(chance: Random, most_hidden: int = MOST_HIDDEN) -> Iterator[Case]:
    """Pairs that were taken where the game could be both won and lost, each only once."""
    for number in count(1):
        start, met = Position.dealt(shuffled_until_winnable(chance)), set()
        for line in _lines(start, chance, with_blind=not number % BLIND_EVERY):
            state = GameState.begin(start)
            for move in line:
                if isinstance(move, Removal) and len(move.slots) == 2:
                    choice = coach.Choice(0, Knowledge.of(state), move, frozenset())
                    if len(choice.knowledge.hidden_places) <= most_hidden and choice not in met:
                        met.add(choice)
                        yield from _case(state, choice)
                state = state.after(move, 0)


def _lines(start: Position, chance: Random, *, with_blind: bool) -> Iterator[list[Move]]:
    yield styles.greedy(start)
    yield styles.careless(start, chance)
    look: list[Move] = [*[Turn.DRAW] * len(start.stock), Turn.RECYCLE]
    yield look + styles.careless(start, chance)
    if with_blind:
        yield blind_line(start)


def _case(state: GameState, choice: coach.Choice) -> Iterator[Case]:
    own = coach.places_of(choice.move)
    if not choice.knowledge.is_harmless(own):
        with suppress(TooBig):
            chances = exact_chances(state, MOST_STATES)
            if chances[()] > 0 and min(chances.values()) < 1 - 1e-9:
                yield Case(choice, chances[()] - chances[own])


def figures_of(found: list[Case]) -> list[Figure]:
    unseen = sum(not case.choice.knowledge.has_seen_stock for case in found)
    figures = [
        Figure("stock_unseen", "Made before the whole stock was seen", "", unseen),
        Figure("as_good", "Within 2 points of the best", "", sum(c.cost <= AS_GOOD for c in found)),
        Figure("far_worse", "10 points below it", "", sum(c.cost >= FAR_WORSE for c in found)),
        *_verdicts(found, "coach", "The coach"),
    ]
    with patch.object(coach, "exact_chances", return_value=None):
        return figures + _verdicts(found, "playouts", "Playouts alone")


def _verdicts(found: list[Case], key: str, title: str) -> list[Figure]:
    marks = [(coach.mark(case.choice, is_fatal=False), case.cost) for case in found]
    blamed = [cost for mark, cost in marks if mark and mark.grade is coach.Grade.MISTAKE]
    wrongly = sum(cost <= AS_GOOD for cost in blamed)
    caught = sum(cost >= FAR_WORSE for cost in blamed) / sum(c.cost >= FAR_WORSE for c in found)
    return [
        Figure(f"{key}_wrongly", f"{title}: mistakes within 2 points", "", wrongly, 0),
        Figure(
            f"{key}_caught", "  mistakes, of those 10 points below", "%", 100 * caught, 90, True
        ),
    ]


def main() -> int:
    found = []
    for number, case in enumerate(islice(cases(Random(SEED)), CHOICES), 1):
        found.append(case)
        if number % 200 == 0:
            print(f"Searched {number} of {CHOICES} choices", file=sys.stderr, flush=True)
    figures = figures_of(found)
    print(heading(f"The coach's grades on {CHOICES} choices"), *figures, sep="\n")
    return conclude(figures, choices=CHOICES)


if __name__ == "__main__":
    sys.exit(main())
