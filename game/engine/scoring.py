"""Time and moves. Every moment is handed in, as milliseconds on the server's clock."""

from typing import NamedTuple

HINT_PENALTY_MS = 20_000
FASTEST_HUMAN_MS_PER_MOVE = 200
# Someone who comes back to an unranked game next morning has not been playing all night.
LONGEST_THINK_MS = 30 * 60_000


class Stopwatch(NamedTuple):
    ranked: bool = False
    counted_ms: int = 0
    running_since: int | None = None

    def read(self, now: int) -> int:
        if self.running_since is None or not self.runs(now):
            return self.counted_ms
        return self.counted_ms + max(0, now - self.running_since)

    def runs(self, now: int) -> bool:
        if self.running_since is None:
            return False
        return self.ranked or now - self.running_since <= LONGEST_THINK_MS

    def running(self, now: int) -> "Stopwatch":
        # A server clock that steps back must not have the same stretch counted twice.
        return Stopwatch(self.ranked, self.read(now), max(now, self.running_since or now))

    def stopped(self, now: int) -> "Stopwatch":
        return Stopwatch(self.ranked, self.read(now))


class Score(NamedTuple):
    """Both `ms` and `moves` include the price of hints."""

    ms: int
    moves: int
    hints: int
    undos: int

    @property
    def is_humanly_possible(self) -> bool:
        playing_ms = self.ms - self.hints * HINT_PENALTY_MS
        return playing_ms >= (self.moves - self.hints) * FASTEST_HUMAN_MS_PER_MOVE
