"""Credit for lag: the time that a player waited for a card is taken off their clock."""

from collections import deque
from statistics import median_low

from game.engine.scoring import FASTEST_HUMAN_MS_PER_MOVE
from game.engine.state import GameState

LONGEST_CREDIT_MS = 300
SAMPLES_KEPT = 15
SAMPLES_FOR_MEDIAN = 9


class RoundTrip:
    """An estimate that a few late replies can't raise: the least at first, and then the median."""

    def __init__(self) -> None:
        self.samples = deque[int](maxlen=SAMPLES_KEPT)
        self.ms = 0

    def add(self, sample_ms: int) -> None:
        self.samples.append(sample_ms)
        has_enough = len(self.samples) >= SAMPLES_FOR_MEDIAN
        self.ms = median_low(self.samples) if has_enough else min(self.samples)


def earned(claimed_ms: int, round_trip_ms: int) -> int:
    return max(0, min(claimed_ms, round_trip_ms, LONGEST_CREDIT_MS))


def granted(earned_ms: int, state: GameState, now: int) -> int:
    """How much of it the next move gets.

    The clock never goes back past the last move, and never below a person's fastest pace: a script
    that fakes a slow line must not be listed with a time that it would be held back for.
    """
    played_ms = state.stopwatch.read(now)
    since_last_move = played_ms - state.stopwatch.counted_ms
    fastest = (state.moves - len(state.hinted) + 1) * FASTEST_HUMAN_MS_PER_MOVE
    return max(0, min(earned_ms, since_last_move, played_ms - fastest))
