"""The rule for a confirmed result. See docs/fairness.md."""

from collections.abc import Iterable
from math import sqrt
from typing import NamedTuple

from game.computers import MedalTimes

WINS_NEEDED = 3
WINS_CONSIDERED = 10  # The latest fresh ones. Among more, three lucky ones are easily found.
LEEWAY = 1.5


class Pace(NamedTuple):
    """One win's time and moves, with its deal's medal times."""

    ms: int
    moves: int
    times: MedalTimes | None  # None until the deal has been timed.

    @property
    def needs_proof(self) -> bool:
        return self.times is None or self.ms < self.times.silver_ms

    def moves_about_as_fast_as(self, result: "Pace") -> bool:
        """Luck changes how many moves a game takes, but hardly how long each takes."""
        return self.ms / self.moves <= LEEWAY * result.ms / result.moves

    def supports(self, result: "Pace") -> bool:
        if not (self.times and result.times and self.moves_about_as_fast_as(result)):
            return False
        return _relative(self.ms, self.times) <= LEEWAY * _relative(result.ms, result.times)


def support_for(result: Pace, fresh_wins: Iterable[Pace]) -> int:
    return sum(win.supports(result) for win in fresh_wins)


def is_confirmed(result: Pace, fresh_wins: Iterable[Pace]) -> bool:
    return not result.needs_proof or support_for(result, fresh_wins) >= WINS_NEEDED


def _relative(ms: int, times: MedalTimes) -> float:
    return ms / sqrt(times.silver_ms * times.gold_ms)
