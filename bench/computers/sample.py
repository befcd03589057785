"""The deals that the parts share. What is slow to work out is done once, when a part first asks."""

from functools import cached_property
from random import Random

from bench.harness.figures import timed
from game.computers import COMPUTERS, Times, ladder_times, play_daily
from game.engine.deal import Deal
from game.solver.difficulty import Level

DAILIES_A_LEVEL = 100
GAMES_A_DAILY = 8


class Sample:
    def __init__(self, deals: dict[Level, list[Deal]], seed: int) -> None:
        self.deals = deals
        self.dailies = {level: each[:DAILIES_A_LEVEL] for level, each in deals.items()}
        self._seed = seed

    @cached_property
    def runs(self) -> dict[Deal, tuple[Times, float]]:
        """Each daily's times, with the CPU that they took."""
        return {deal: timed(ladder_times, deal) for each in self.dailies.values() for deal in each}

    @cached_property
    def times(self) -> dict[Deal, Times]:
        return {deal: times for deal, (times, _) in self.runs.items()}

    @cached_property
    def played_ms(self) -> dict[tuple[Deal, int], list[int]]:
        """By daily and computer, other games than those that set its times."""
        chance = Random(self._seed)
        return {
            (deal, number): [play_daily(deal, each.style, chance).ms for _ in range(GAMES_A_DAILY)]
            for deal in self.times
            for number, each in COMPUTERS.items()
        }
