"""A game's own clock: the server's as it was set when the game began, whatever it is set to since.

Its log, its deadline and its ending are all dated by it.
"""

from game.models import Game
from storage.clock import now_ms, system_clock, to_ms

LONGEST_LEAD_MS = 10_000  # A race's games begin a few seconds after they are stored.
# For each number of jumps, the highest id seen of a game that began after just that many.
_newest: dict[int, int] = {}


class GameClock:
    __slots__ = ("_jumped_ms",)  # Every open board has one.

    def __init__(self, game: Game) -> None:
        system_clock.read()
        jumps = _jumps_before(game)
        self._jumped_ms = system_clock.jumps[jumps - 1].after.jumped_ms if jumps else 0
        _newest[jumps] = max(_newest.get(jumps, 0), game.pk)

    def now_ms(self) -> int:
        reading = system_clock.read()
        return reading.ms - reading.jumped_ms + self._jumped_ms

    @property
    def behind_ms(self) -> int:
        """How far it is behind the server's."""
        return system_clock.read().jumped_ms - self._jumped_ms


def _jumps_before(game: Game) -> int:
    """A clock that is set back shows the same times twice, and then the id tells them apart."""
    began, until = to_ms(game.created_at), now_ms()
    for count, jump in reversed(list(enumerate(system_clock.jumps, start=1))):
        is_newer = all(game.pk > _newest.get(earlier, 0) for earlier in range(count))
        if is_newer and jump.before.ms + jump.ms <= began <= until + LONGEST_LEAD_MS:
            return count
        until = jump.after.ms - jump.ms
    return 0
