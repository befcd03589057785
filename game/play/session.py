"""The one way in for a move: one page's session at one game. It renders nothing."""

from math import inf

from django.db import OperationalError

from game.dealing import solver_pools
from game.engine import lag
from game.engine.moves import (
    Action,
    Command,
    Hint,
    IllegalMove,
    Move,
    Refusal,
    Removal,
    parse_action,
)
from game.engine.state import GameState
from game.engine.view import View
from game.models import Game
from game.play import log
from game.play.committer import committer
from game.play.inputs import Input, Marks, Request
from game.play.modes import MODES
from realtime import limits
from storage import uptime
from storage.clock import now_ms, system_clock, to_ms
from storage.threads import DatabaseThreads, in_thread

LONGEST_LEAD_MS = 10_000  # A race's games begin a few seconds after they are stored.
# For each number of jumps, the highest id seen of a game that began after just that many.
_newest: dict[int, int] = {}


class GameClock:
    """A game's clock: the server's as it was set when the game began, ignoring later changes.

    It dates the game's log, deadline and ending.
    """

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
        """How far this clock is behind the server's."""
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


# A game's last move is too much for the committer, and must not queue behind a crowd's connects.
_in_ending_thread = DatabaseThreads(3, "endings")


class GameGone(Exception):
    """The game has been deleted, or is someone else's now."""


class LosingMove(Exception):
    """The move was not made, since it would lose the game and the player asked to be warned."""

    def __init__(self, action: Action) -> None:
        super().__init__(str(action))
        self.action = action


class GameSession:
    """Holds the game's state between moves. It only ever advances to what is committed."""

    def __init__(
        self, game: Game, page: str = "", *, is_shown: bool = True, has_log: bool = True
    ) -> None:
        """Queries the database. `is_shown` is False if the cards go to nobody."""
        self.game = game
        self.mode = MODES[game.mode]
        self.page = page
        self.state = game.first_state()
        self.marks = Marks()
        self.applied = 0  # This page's last counter in the log.
        self.last_rewind: int | None = None  # Its place in the log, until the next move.
        self._is_shown = is_shown
        self._length = 0
        self._clock = GameClock(game)
        self._credit_ms = 0  # The state is told the game's time less this.
        self._start = to_ms(game.created_at) if game.deadline else 0
        self._deadline = to_ms(game.deadline) if game.deadline else inf
        self.has_begun = False
        if has_log:
            self._read_log()
        self._check_the_time()

    def view(self) -> View:
        now = self._clock.now_ms() - self._credit_ms
        return View.of(self.state, now) if self.has_begun else View()

    @property
    def next_moment(self) -> float:
        """When the game begins, or its time runs out, although nobody has moved."""
        if not self.has_begun:
            return self._start + self._clock.behind_ms
        return inf if self.state.has_ended else self._deadline + self._clock.behind_ms

    def catch_up(self) -> None:
        """Reads what others have added to the log, and checks the start and the deadline."""
        self._read_log()
        self._check_the_time()

    def _check_the_time(self) -> None:
        if self._clock.now_ms() >= self._deadline and not self.state.has_ended:
            self._read_deadline()
        if not self.has_begun and (self.state.moves or self._clock.now_ms() >= self._start):
            if self._is_shown:
                self.mode.note_dealt(self.game)
            self.has_begun = True

    def _read_deadline(self) -> None:
        """Reads the deadline again, since an outage postpones it."""
        deadlines = Game.objects.filter(pk=self.game.pk).values_list("deadline", flat=True)
        if stored := deadlines.first():
            self._deadline = to_ms(stored)

    def _require_time_left(self, at: int) -> None:
        if uptime.is_in_gap():
            raise OperationalError("The deadline is about to be put off")  # So the page resends.
        self._read_deadline()
        if at >= self._deadline:
            raise IllegalMove(Refusal.TIME_UP)

    def end(self, how: Command, at: float) -> None:
        """Ends the game from outside its page, if it is still on. Past the deadline, time is up."""
        at -= self._clock.behind_ms
        if at >= self._deadline:
            how, at = Command.TIME_UP, self._deadline
        while not self.state.has_ended:
            row = log.Row(self.game.pk, self._length, str(how), int(at))
            self._append_ending(self._state_after(row), row)
            self._read_log()
            self._require_taken(row)

    def _require_taken(self, row: log.Row) -> None:
        """A closed log that doesn't end its game would otherwise be tried for ever."""
        if self._length <= row.place:
            raise GameGone

    def _read_log(self) -> None:
        rows = log.read_as_owner(self.game, self._length)
        if rows is None:
            raise GameGone
        for row in rows:
            self._advance(self._state_after(row), row)

    def _state_after(self, row: log.Row) -> GameState:
        if row.action == log.NEW_OWNER:
            return self.state
        at = row.at_ms - self._credit_ms - row.credit_ms
        return self.state.after(parse_action(row.action), at)

    async def play(self, given: Input, earned_ms: int = 0) -> Action | None:
        """Applies an input exactly once. Returns its action, or None if there was nothing to do."""
        if not self.has_begun:
            raise IllegalMove(Refusal.NOT_BEGUN)
        while given.counter > self.applied:
            self.marks.require(given.since, self.page, *given.after)
            action = await self._action_for(given)
            if action is self.state.hint:
                break  # Asked again while it is still showing.
            if given.warn and self.game.is_relaxed and self.mode.has_warnings:
                await self._warn_of(action)
            at = self._clock.now_ms()
            credit_ms = earned_ms and lag.granted(earned_ms, self.state, at - self._credit_ms)
            # The hint that finds a rewind's way is no input's row, so the input is still to apply.
            is_on_the_way = given.wish is Command.REWIND and _offers_rewind(action)
            page, counter = ("", 0) if is_on_the_way else (self.page, given.counter)
            row = log.Row(self.game.pk, self._length, str(action), at, page, counter, credit_ms)
            state = self.state.after(action, at - self._credit_ms - credit_ms)
            if not state.has_ended:  # A full log still has room for its last row.
                limits.MOVES_PER_GAME.check(self._length + 1)
            if at >= self._deadline:
                await in_thread(self._require_time_left, at)
            if not await self._commit(state, row):
                await in_thread(self.catch_up)
                self._require_taken(row)
                # The conflict may be with our own first try, over a connection that broke.
                self.mode.display.announce(self.game, self.state)
                continue
            if not self.state.stopwatch.runs(at - self._credit_ms):
                self.mode.display.announce_return(self.game)
            self._advance(state, row)
            self.mode.display.announce(self.game, state)
            if not is_on_the_way:
                return action
            earned_ms = 0
        return None

    async def _warn_of(self, action: Action) -> None:
        if isinstance(action, Move) or action is Command.REDO:
            after = self.state.after(action, self._clock.now_ms())
            if await solver_pools.would_lose(self.state.position, after.position):
                raise LosingMove(action)

    async def _action_for(self, given: Input) -> Action:
        wish, position = given.wish, self.state.position
        if wish is Command.REWIND and self._is_stuck_without_hint():
            wish = Request.HINT
        if isinstance(wish, Request):
            self.state.require_in_play()
            if wish is Request.STOCK:
                return position.next_turn
            limits.MOVES_PER_GAME.check(self._length + 1)  # Before the solver is troubled.
            return self.state.hint or await solver_pools.hint(self.state.history)
        if isinstance(wish, Removal):
            self.state.require_in_play()
            in_play = position.in_play()
            # Only cards in play are compared, so a refusal can't confirm a guess at a hidden one.
            if not all(slot in in_play for slot in wish.slots):
                raise IllegalMove(Refusal.NOT_OPEN)
            if given.cards != {in_play[slot] for slot in wish.slots}:
                raise IllegalMove(Refusal.BOARD_CHANGED)
        return wish

    def _is_stuck_without_hint(self) -> bool:
        """In a ranked game the player must ask for the hint first."""
        state = self.state
        return not self.game.against_the_clock and state.hint is None and state.is_known_stuck

    async def _commit(self, state: GameState, row: log.Row) -> bool:
        if not state.has_ended:
            return await committer.commit(row)
        ended = await _in_ending_thread(self._append_ending, state, row)
        self.game = ended or self.game
        return ended is not None

    def _append_ending(self, state: GameState, row: log.Row) -> Game | None:
        credit_ms = self._credit_ms + row.credit_ms
        view = View.of(state, row.at_ms - credit_ms)
        return log.append_ending(row, view, self.game.player_id, credit_ms)

    def _advance(self, state: GameState, row: log.Row) -> None:
        if state.moves != self.state.moves:
            self.last_rewind = row.place if row.action == Command.REWIND else None
        self.state, self._length = state, row.place + 1
        self._credit_ms += row.credit_ms
        self.marks.add(row)
        if row.page == self.page:
            self.applied = row.counter


def _offers_rewind(action: Action) -> bool:
    return isinstance(action, Hint) and action.steps_back > 0
