"""How far a racer has come: all that a rival gets to know, and never a card."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from math import inf
from threading import Lock
from typing import NamedTuple, Self

from cachetools import LRUCache, cached

from game.computers import first_state
from game.engine.deal import Deal
from game.engine.moves import Action
from game.engine.pyramid import FULL
from game.engine.state import GameState
from game.models import Game
from game.play import log
from races.models import ComputerRacer, Racer
from storage.clock import to_ms


class RacerProgress(NamedTuple):
    """The move count never goes down, so of two reports the greater is the later."""

    moves: int = 0
    left: int = FULL

    @classmethod
    def of(cls, state: GameState) -> Self:
        return cls(state.moves, state.position.left)


class Playback(NamedTuple):
    """A game's progress by the milliseconds since its start."""

    times: list[int]
    steps: list[RacerProgress]

    def at(self, elapsed: int) -> RacerProgress:
        played = bisect_right(self.times, elapsed)
        return self.steps[played - 1] if played else RacerProgress()

    def next_step(self, elapsed: int) -> float:
        return next((time for time in self.times if time > elapsed), inf)

    @property
    def last(self) -> RacerProgress:
        return self.steps[-1] if self.steps else RacerProgress()


def topic(game_id: int) -> str:
    """Carries the game's id and its progress after a move, and None when it has ended."""
    return f"racing:{game_id}"


def playbacks_of(
    racers: list[Racer | ComputerRacer], heard: Mapping[int, RacerProgress]
) -> list[Playback]:
    """A game under way that is still where it was `heard` to be is given only that last step."""
    playing = {r: r.game_id for r in racers if isinstance(r, Racer) and not r.game.outcome}
    lengths = log.lengths(list(playing.values()))
    current: dict[Racer | ComputerRacer, Playback] = {}
    for racer, game_id in playing.items():
        progress = heard.get(game_id, RacerProgress())
        if progress.moves == lengths.get(game_id, 0):  # No row counts as more than one move.
            current[racer] = Playback([0], [progress])
    return [current.get(each) or playback_of(each) for each in racers]


def playback_of(racer: Racer | ComputerRacer) -> Playback:
    """Queries the database."""
    if isinstance(racer, ComputerRacer):
        return _of_computer(racer)
    return _of_ended(racer.game) if racer.game.outcome else _read(racer.game)


_kept: LRUCache[object, Playback] = LRUCache(200_000, lambda each: len(each.steps) + 10)  # Steps.
_lock = Lock()


@cached(_kept, key=lambda game: game.key, lock=_lock)
def _of_ended(game: Game) -> Playback:
    return _read(game)


@cached(_kept, key=lambda racer: (racer.race.key, racer.pk, racer.ms), lock=_lock)
def _of_computer(racer: ComputerRacer) -> Playback:
    return _played(first_state(Deal.parse(racer.race.deal)), racer.actions(), start=0)


def _read(game: Game) -> Playback:
    return _played(game.first_state(), log.actions(game), to_ms(game.created_at))


def _played(state: GameState, actions: Iterable[tuple[Action, int]], start: int) -> Playback:
    playback = Playback([], [])
    for action, at in actions:
        state = state.after(action, at)
        playback.times.append(at - start)
        playback.steps.append(RacerProgress.of(state))
    return playback
