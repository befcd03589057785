"""How far a racer has come: all that a rival gets to know, and never a card."""

from bisect import bisect_right
from functools import lru_cache
from math import inf
from typing import NamedTuple, Self

from game.engine.pyramid import FULL
from game.engine.state import GameState
from game.models import Game
from game.play import log
from realtime.clock import to_ms


class Progress(NamedTuple):
    """The move count never goes down, so of two reports the greater is the later."""

    moves: int = 0
    left: int = FULL

    @classmethod
    def of(cls, state: GameState) -> Self:
        return cls(state.moves, state.position.left)


class Playback(NamedTuple):
    """A game's progress by the milliseconds since its start."""

    times: list[int]
    steps: list[Progress]

    def at(self, elapsed: int) -> Progress:
        played = bisect_right(self.times, elapsed)
        return self.steps[played - 1] if played else Progress()

    def next_step(self, elapsed: int) -> float:
        return next((time for time in self.times if time > elapsed), inf)

    @property
    def last(self) -> Progress:
        return self.steps[-1] if self.steps else Progress()


def topic(game_id: int) -> str:
    """Carries the game's id and its progress after a move, and None when it has ended."""
    return f"racing:{game_id}"


def playback_of(game: Game) -> Playback:
    """Queries the database."""
    return _of_ended(game, game.key) if game.outcome else _read(game)


@lru_cache(maxsize=1024)
def _of_ended(game: Game, _key: str) -> Playback:
    return _read(game)


def _read(game: Game) -> Playback:
    state, start, playback = game.first_state(), to_ms(game.created_at), Playback([], [])
    for action, at in log.actions(game):
        state = state.after(action, at)
        playback.times.append(at - start)
        playback.steps.append(Progress.of(state))
    return playback
