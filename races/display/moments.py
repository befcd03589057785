"""A room at one instant: its snapshot, and how far each racer has come since."""

from dataclasses import dataclass
from functools import cache, cached_property
from math import ceil
from typing import NamedTuple

from game.engine.pyramid import PLACES, ROW_OF, ROWS
from races.display.fields import Entry, Round
from races.display.snapshots import Snapshot
from races.play.progress import RacerProgress


class Runner(NamedTuple):
    entry: Entry
    progress: RacerProgress

    @property
    def cards_left(self) -> int:
        return self.progress.left.bit_count()

    @property
    def outline(self) -> str:
        """An SVG path: a stroke for each card, in a box of 14 by 14."""
        return _outline(self.progress.left)


@dataclass(frozen=True, eq=False)
class Moment:
    snapshot: Snapshot
    now: int
    runners: list[Runner]  # In the order of the seats. None unless a race is under way.
    reactions: tuple[tuple[str, str], ...]  # Names and emoji.

    @property
    def race(self) -> Round | None:
        return self.snapshot.under_way

    @cached_property
    def leaders(self) -> list[tuple[int, Runner]]:
        """Everybody, with their place if the race were to end now."""
        in_order = sorted(self.runners, key=_merit)
        merits = list(map(_merit, in_order))
        return [(merits.index(_merit(each)) + 1, each) for each in in_order]

    @property
    def counts_to(self) -> int | None:
        """The start of the next round, or the end of this one."""
        if race := self.race:
            return race.starts_at + race.limit_ms * (self.now >= race.starts_at)
        return self.snapshot.stage.next_round_at if self.snapshot.stage else None

    @property
    def seconds_left(self) -> int | None:
        until = self.counts_to
        return None if until is None else max(0, ceil((until - self.now) / 1000))

    @property
    def next_second(self) -> int:
        """When `seconds_left` changes."""
        return self.now + 1000 - (self.now - (self.counts_to or 0)) % 1000


def _merit(runner: Runner) -> tuple[int, int]:
    place = runner.entry.place
    return (0, place) if place else (1, runner.cards_left)


@cache
def _outline(left: int) -> str:
    return "".join(
        f"M{7 - ROW_OF[place] + 2 * (place - ROWS[ROW_OF[place]].start)} {2 * ROW_OF[place]}v2"
        for place in PLACES
        if left >> place & 1
    )
