"""Measures how hard the steps are, on games that played no part in choosing them."""

from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from random import Random
from statistics import mean
from typing import NamedTuple

from game.engine.deal import Deal
from game.engine.moves import Move
from journey.steps import CHAPTERS, Kind, Step, steps
from tools.journey.goals import meets
from tools.journey.players import casual_win, computer_win

CASUAL_GAMES, COMPUTER_GAMES = 1000, 200


class Rates(NamedTuple):
    won: float
    met_goal: float


def casual_rates(step: Step, games: int = CASUAL_GAMES) -> Rates:
    """Not of a puzzle, since this player only takes whole deals."""
    deal = Deal.parse(step.deal)
    return _rates(step, games, lambda chance: casual_win(deal, chance))


def computer_rates(step: Step, games: int = COMPUTER_GAMES) -> Rates:
    state = step.first_state()
    return _rates(step, games, lambda chance: computer_win(state, chance))


def _rates(step: Step, games: int, play: Callable[[Random], list[Move] | None]) -> Rates:
    chance, goal = Random(f"curve:{step.number}"), step.goal
    wins = [line for _ in range(games) if (line := play(chance))]
    met = sum(meets(goal, line) for line in wins)
    return Rates(len(wins) / games, met / games)


def _cells(rates: Iterable[Rates]) -> list[str]:
    """The mean, and the lowest of any step."""
    return [f"{mean(each):.0%} ({min(each):.0%})" for each in zip(*rates, strict=True)]


def main() -> None:
    print("| Chapter | Casual wins | Three stars | Computer wins | Three stars | Puzzles |")
    with ProcessPoolExecutor() as pool:
        for chapter in CHAPTERS:
            every = [steps()[number] for number in chapter.steps]
            puzzles = [step for step in every if step.kind is Kind.PUZZLE]
            deals = [step for step in every if step not in puzzles]
            cells = _cells(pool.map(casual_rates, deals)) + _cells(pool.map(computer_rates, deals))
            solved = mean(rates.won for rates in pool.map(computer_rates, puzzles))
            print(f"| {chapter.number} | {' | '.join(cells)} | {solved:.0%} |", flush=True)


if __name__ == "__main__":
    main()
