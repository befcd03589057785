"""How often the blind player wins, beside a greedy one: `python -m bench.blind`."""

import statistics
import sys
from functools import reduce
from random import Random
from typing import NamedTuple

from bench.harness.figures import Figure, conclude, heading, timed
from game.dealing.shuffling import shuffled_until_winnable
from game.engine.moves import IllegalMove
from game.engine.position import Position
from game.engine.state import GameState
from game.solver.blind import blind_line
from tests.support import styles

DEALS = 1000
SEED = 1  # Never tune the player on these deals.


class Trial(NamedTuple):
    is_won: bool
    is_faulty: bool
    moves: int
    seconds: float
    greedy_wins: bool


def try_deal(start: Position) -> Trial:
    line, seconds = timed(blind_line, start)
    try:
        end = reduce(lambda state, move: state.after(move, 0), line, GameState.begin(start))
        is_won, is_faulty = end.position.is_won, not (end.position.is_won or end.is_known_stuck)
    except IllegalMove:
        is_won, is_faulty = False, True
    greedy_wins = reduce(Position.after, styles.greedy(start), start).is_won
    return Trial(is_won, is_faulty, len(line), seconds, greedy_wins)


def figures_of(trials: list[Trial]) -> list[Figure]:
    wins, seconds = [each for each in trials if each.is_won], [each.seconds for each in trials]
    faults = sum(each.is_faulty for each in trials)
    greedy = sum(each.greedy_wins for each in trials)
    moves = statistics.median([each.moves for each in wins] or [0])
    return [
        Figure("faulty", "Lines that are illegal or unfinished", "", faults, 0),
        Figure("won_percent", "Won", "%", 100 * len(wins) / len(trials), 82, at_least=True),
        Figure("greedy_won_percent", "Won by a greedy player", "%", 100 * greedy / len(trials)),
        Figure("moves_median", "Moves in a win, median", "", moves),
        Figure("cpu_median_s", "CPU a deal, median", "s", statistics.median(seconds)),
        Figure("cpu_mean_s", "CPU a deal, mean", "s", statistics.mean(seconds), 1),
        Figure("cpu_worst_s", "CPU a deal, worst", "s", max(seconds)),
    ]


def main() -> int:
    chance, trials = Random(SEED), []
    for number in range(1, DEALS + 1):
        trials.append(try_deal(Position.dealt(shuffled_until_winnable(chance))))
        if number % 100 == 0:
            print(f"Played {number} of {DEALS} deals blind", file=sys.stderr, flush=True)
    figures = figures_of(trials)
    print(heading(f"The blind player on {DEALS} winnable deals"), *figures, sep="\n")
    return conclude(figures, deals=DEALS)


if __name__ == "__main__":
    sys.exit(main())
