"""A game so far: what its deal and its log add up to."""

from typing import NamedTuple, Self

from game.engine.cards import Card
from game.engine.hinted import Hinted
from game.engine.history import History
from game.engine.moves import Action, Command, Hint, IllegalMove, Move, Refusal
from game.engine.position import Position
from game.engine.rules import Rules
from game.engine.scoring import HINT_PENALTY_MS, Score, Stopwatch


class Way(NamedTuple):
    """A way of playing. The default is the ordinary game, and the only one that is ranked."""

    is_relaxed: bool = False  # No clock is shown, and a losing move may be warned of.
    is_open: bool = False  # The whole pyramid lies face up.

    def under(self, rules: Rules) -> "Way":
        """An open pyramid is no help where it lies face up anyway."""
        return self._replace(is_open=False) if rules.pyramid_face_up else self


ORDINARY_WAY = Way()


class GameState(NamedTuple):
    start: Position
    history: History
    stopwatch: Stopwatch
    moves: int = 0
    undos: int = 0
    hinted: Hinted = Hinted()
    hint: Hint | None = None
    paused: bool = False
    given_up: bool = False
    timed_out: bool = False
    stock_seen: bool = False
    seen: frozenset[Card] = frozenset()  # Every card that has lain face up, undone or not.
    way: Way = ORDINARY_WAY
    moves_given: int = 0  # Those made before a hand-over, until the player has made one.

    @classmethod
    def begin(
        cls, start: Position, *, ranked_from: int | None = None, way: Way = ORDINARY_WAY
    ) -> Self:
        """A ranked game's clock runs from `ranked_from`; any other waits for the first move."""
        stopwatch = Stopwatch(ranked=ranked_from is not None, running_since=ranked_from)
        seen = frozenset((*start.in_play().values(), *start.waste, *start.discard))
        if way.is_open or start.rules.pyramid_face_up:
            seen = seen.union(start.pyramid)
        return cls(start, History(start), stopwatch, stock_seen=not start.stock, seen=seen, way=way)

    @property
    def position(self) -> Position:
        return self.history.now

    @property
    def has_ended(self) -> bool:
        return self.given_up or self.timed_out or self.history.now.is_won

    @property
    def is_known_stuck(self) -> bool:
        """Saying so before the whole stock has been seen would give cards away."""
        return self.stock_seen and self.position.is_stuck

    def score(self, now: int) -> Score:
        hints = len(self.hinted)
        ms = self.stopwatch.read(now) + hints * HINT_PENALTY_MS
        return Score(ms, self.moves, hints, self.undos)

    def require_in_play(self) -> None:
        if self.position.is_won:
            raise IllegalMove(Refusal.ALREADY_WON)
        if self.given_up:
            raise IllegalMove(Refusal.GIVEN_UP)
        if self.timed_out:
            raise IllegalMove(Refusal.TIME_UP)
        if self.paused:
            raise IllegalMove(Refusal.PAUSED)

    def after(self, action: Action, now: int) -> "GameState":
        if isinstance(action, Move):  # First, since nearly every action is one.
            self.require_in_play()
            return self._moved(self.history.then(self.history.now.after(action)), now)
        if action is Command.RESUME:
            return self._resumed(now)
        if action is Command.HAND_OVER:
            return self._stopped(now)._replace(moves_given=self.moves)
        if action is Command.GIVE_UP and self.paused:
            return self._replace(paused=False).after(action, now)
        self.require_in_play()
        match action:
            case Hint():
                return self._with_hint(action, now)
            case Command.PAUSE:
                return self._paused(now)
            case Command.GIVE_UP:
                return self._stopped(now)._replace(given_up=True)
            case Command.TIME_UP:
                return self._stopped(now)._replace(timed_out=True)
            case Command.UNDO:
                return self._moved(self.history.undone(), now, undos=1)
            case Command.REWIND:
                return self._moved(self._rewound(), now, undos=1)
            case Command.REDO:
                return self._moved(self.history.redone(), now)
            case Command.RESTART:
                # A step like any other, so that undo takes back a slip of the finger.
                undos = int(self.position != self.start)
                return self._moved(self.history.then(self.start), now, undos)

    def _moved(self, history: History, now: int, undos: int = 0) -> "GameState":
        watch, showing = self.stopwatch, history.now.in_play().values()
        return GameState(
            self.start,
            history,
            watch.stopped(now) if history.now.is_won else watch.running(now),
            self.moves + 1,
            self.undos + undos,
            self.hinted,
            stock_seen=self.stock_seen or not history.now.stock,
            seen=self.seen if self.seen.issuperset(showing) else self.seen.union(showing),
            way=self.way,
        )

    def _rewound(self) -> History:
        if self.hint is None or not self.hint.steps_back:
            raise IllegalMove(Refusal.NOTHING_TO_REWIND)
        history = self.history
        for _ in range(self.hint.steps_back):
            history = history.undone()
        return history

    def _with_hint(self, hint: Hint, now: int) -> "GameState":
        return self._replace(
            stopwatch=self.stopwatch.running(now),
            moves=self.moves + (self.position not in self.hinted),
            hinted=self.hinted.including(self.position),
            hint=hint,
        )

    def _stopped(self, now: int) -> "GameState":
        return self._replace(hint=None, stopwatch=self.stopwatch.stopped(now))

    def _paused(self, now: int) -> "GameState":
        if self.stopwatch.ranked:
            raise IllegalMove(Refusal.CLOCK_NEVER_STOPS)
        return self._replace(paused=True, stopwatch=self.stopwatch.stopped(now))

    def _resumed(self, now: int) -> "GameState":
        if not self.paused:
            raise IllegalMove(Refusal.NOT_PAUSED)
        has_begun = self.moves > self.moves_given
        stopwatch = self.stopwatch.running(now) if has_begun else self.stopwatch
        return self._replace(paused=False, stopwatch=stopwatch)
