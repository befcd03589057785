"""The board's socket: inputs come in, and the regions that changed go out."""

import asyncio
import logging
import secrets
from collections.abc import Callable, Mapping
from contextlib import ExitStack, nullcontext
from math import inf
from time import monotonic
from typing import Any

from django.utils import translation
from django.utils.html import format_html
from django.utils.translation import gettext as _

from game.engine.moves import Action, Hint, IllegalMove, Removal
from game.live.frames import Frames, LagMeter
from game.live.panels import LivePanel, panel_of
from game.models import Game, Outcome
from game.play.inputs import PAGE_ID, PROBE_REPLY, Input, Malformed, MovedOn, parse_input
from game.play.modes import MODES
from game.play.session import GameGone, GameSession, LosingMove
from game.rendering import board, words
from game.solver.too_hard import TooHard
from players import whose
from players.sockets import VisitorSocket
from players.visitors import Visitor
from realtime.consumer import Close, Socket
from realtime.hub import MISSED, hub
from realtime.limits import OverLimit
from realtime.live import Drawing, Regions
from realtime.presence import everyone, presence
from realtime.tasks import Worker, spawn
from storage.clock import now_ms
from storage.threads import UNAVAILABLE, in_thread

logger = logging.getLogger(__name__)

TIME_UP_POLL_MS = 250  # A job ends the game, a moment after its deadline.
# A crowd waits here, before its clocks begin, and leaves database threads for those playing.
_starting = asyncio.Semaphore(8)
# The page gives up on a socket soon after this, and would miss the cards while its clock ran.
LONGEST_QUEUE_S = 15

_Opened = tuple[GameSession, str, Drawing]  # With the remark, and what would change it.


class BoardSocket(VisitorSocket):
    session: GameSession

    async def opened(self) -> None:
        self._lock = asyncio.Lock()  # An input and another tab's news never overlap.
        self._held_at = 0  # The counter of the last input that was warned of or set aside.
        self._behind = False
        self._follower = Worker(self._follow)
        self._present = self.on_close.enter_context(ExitStack())
        mode = MODES.get(self.scope["url_route"]["kwargs"].get("mode", ""))
        arrived = monotonic()
        async with self._lock, _starting if mode and mode.draws_crowds else nullcontext():
            await self.require_still_there()  # No clock may begin for one who tired of waiting.
            try:
                is_late = monotonic() - arrived > LONGEST_QUEUE_S
                await (self.close(Close.TRY_AGAIN) if is_late else self._join_game())
            except GameGone:
                await self.close(Close.GONE)

    async def _join_game(self) -> None:
        visitor, page = await self.identify(), self.query.get("page", "")
        if visitor is None or not PAGE_ID.fullmatch(page):
            raise GameGone
        is_newcomer = visitor.player is None

        def find() -> tuple[Game, _Opened | None]:
            game = _find_game(visitor, self.query, **self.scope["url_route"]["kwargs"])
            # It has no log to read, and a tab that has found it since will answer our hello.
            return game, _open_session(game, page) if game.is_just_made else None

        game, opened = await in_thread(find)
        if is_newcomer:  # `identify` found no row to watch.
            self.listen(f"player:{game.player_id}", self._identity_changed)
            self.on_close.enter_context(everyone.holding("site", game.player_id))
        # Before the log is read, so that no move falls between the two.
        self._tabs = OtherTabs(self, game.topic, self._look_again)
        self.session, remark, changes = opened or await in_thread(_open_session, game, page)
        self._panel = LivePanel(self.language, self.session)
        self._panel.join(self, changes)
        self._answered = self.session.applied
        self._frames = Frames(self.session, self.language, self.query.get("build", ""))
        self._frames.remark = remark
        self._lag = LagMeter(is_dealing=not self.session.state.moves)
        self._present.enter_context(everyone.holding(game.mode, game.player_id))
        if crowd := self.session.mode.crowd(game):
            self._present.enter_context(presence.holding(crowd, game.player_id))
        if game.deadline:
            self.on_close.callback(spawn(self._watch_the_clock()).cancel)
        await self._show()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if reply := PROBE_REPLY.fullmatch(text_data or ""):
            await self._hear_reply(int(reply[1]))
            return
        async with self._lock:
            try:
                await self._answer(text_data)
            except GameGone:
                await self.close(Close.NEW_IDENTITY)
            except UNAVAILABLE as error:
                # Not acknowledged, so the page keeps the input and sends it again.
                logger.warning("A move could not be stored: %r", error)
                await self._send_status(_("Your move is not saved yet. We keep trying."))

    async def _hear_reply(self, frame: int) -> None:
        was_slow = self._lag.is_slow
        self._lag.hear_reply(frame)
        if self._lag.is_slow != was_slow:
            await self.answer_heartbeat()

    async def _answer(self, text: str | None) -> None:
        try:
            given = parse_input(text)
        except Malformed as error:
            if error.counter == self._answered + 1:
                self._answered = error.counter
            notice = _("That message made no sense, so nothing has changed.")
            await self._show(notice=board.refusal(notice), did="refused")
            return
        if given.counter != max(self._answered, given.acknowledged) + 1:
            # A repeat, or one that overtook a lost input: the page resends from our counter on.
            await self._send_status()
        elif self._held_at and given.acknowledged < self._held_at:
            self._answered = given.counter  # It was made as if that one had been.
            await self._send_status()
        else:
            await self._play(given)

    async def _play(self, given: Input) -> None:
        action, notice, did, seen = None, "", "", self.session.state.seen
        self._lag.claim(given.waited_ms)
        try:
            action = await self.session.play(given, self._lag.earned_ms)
        except LosingMove as held:
            notice, did = board.warning(held.action, self.session.view()), "warned"
            self._held_at = given.counter
        except MovedOn:
            text = _("The game had changed, so your unsent moves were set aside.")
            notice, did = format_html('<p class="note calm">{}</p>', text), "set-aside"
            self._held_at = given.counter
        except IllegalMove as error:
            notice, did = board.refusal(words.refusal_text(error)), "refused"
            await in_thread(self.session.catch_up)  # The page may be out of date, and so may we.
        except OverLimit as error:
            notice, did = board.refusal(error.text), "refused"
        except TooHard:
            text = _("This position is too hard to work out a hint for. It cost you nothing.")
            notice, did = board.refusal(text), "refused"
        self._answered = max(given.counter, self.session.applied)
        if action:
            self._lag.moved(has_turned_card=self.session.state.seen is not seen)
            self._tabs.tell()
        await self._show(action, notice, did)

    async def refuse(self, error: OverLimit) -> None:
        async with self._lock:
            await self._send_status(error.text)

    async def answer_heartbeat(self) -> None:
        async with self._lock:
            await self._send_status()

    async def _watch_the_clock(self) -> None:
        while (moment := self.session.next_moment) < inf:
            if (wait_ms := moment - now_ms()) <= 0:
                self._look_again()
            await asyncio.sleep((wait_ms if wait_ms > 0 else TIME_UP_POLL_MS) / 1000)

    def _look_again(self) -> None:
        self._behind = True
        self._follower.wake()

    async def _follow(self) -> None:
        """Shows what another tab, or the clock, has done."""
        translation.activate(self.language)
        async with self._lock:
            try:
                while self._behind and not self.closed:
                    self._behind = False
                    known = self.session.state, self.session.has_begun
                    await in_thread(self.session.catch_up)
                    if (self.session.state, self.session.has_begun) != known:
                        await self._show()
            except GameGone:
                await self.close(Close.NEW_IDENTITY)
            except UNAVAILABLE:
                await self.close(Close.TRY_AGAIN)

    async def push(self, regions: Regions) -> None:
        """Shows a new line, remark or result. It was drawn unlocked, so that no move waited."""
        async with self._lock:
            frames, texts = self._frames, (regions.get("remark", ""), regions.get("result", ""))
            if "line" in regions:
                if self._panel.line():
                    await self._show()
            elif "remark" in regions and self.session.state.has_ended:
                self._panel.redraw()  # It ended meanwhile, and a result has other topics.
            elif regions and texts != (frames.remark, frames.result):
                frames.remark, frames.result = texts
                self._panel.follow_feeds(self)
                await self._show()

    async def dismiss(self) -> None:
        await self.close(Close.NEW_IDENTITY)

    async def _show(self, action: Action | None = None, notice: str = "", did: str = "") -> None:
        frames = self._frames
        if self.session.state.has_ended and not frames.result:
            self._present.close()
            # News is told once, so not to another tab, a script, or a page that is about to reload.
            wants_news = action is not None and self.query.get("build") == board.build_id()
            frames.remark, frames.result = "", await self._panel.result(wants_news=wants_news)
            self._panel.follow_feeds(self)
            if self._panel.is_sent_news:
                spawn(self._panel.tell_news(self))
        status = self._status(did or _kind(action))
        await self.send_html(frames.board(action, notice, self._panel.line(), **status))

    async def send_news(self, news: Callable[[], str]) -> None:
        """For a result. The lock keeps it behind the frame that has that."""
        async with self._lock:
            if html := news():
                await self.send_html(self._frames.status("", **self._status("")) + html)

    async def _send_status(self, notice: str = "") -> None:
        """Needs no database, unlike showing a win."""
        if self._frames.is_behind:
            # Showing it failed. A status without its cards would leave the board untrue.
            await self.close(Close.TRY_AGAIN)
        status = self._status("postponed" if notice else "")
        await self.send_html(self._frames.status(notice and board.refusal(notice), **status))

    def _status(self, did: str) -> dict[str, object]:
        return {"acked": self._answered, "did": did} | self._lag.status(self._frames.number)


def _find_game(
    visitor: Visitor, query: Mapping[str, str], key: str = "", mode: str = "", **in_path: str
) -> Game:
    game = None
    if key and visitor.player:
        game = visitor.player.games.filter(key=key).first()
    elif mode in MODES and not whose.change_since(query.get(whose.FIELD, ""), visitor):
        game = MODES[mode].open(visitor, {**query, **in_path})
    if game is None or game.outcome == Outcome.SOLVED:
        raise GameGone
    return game


def _open_session(game: Game, page: str) -> _Opened:
    session = GameSession(game, page, has_log=not game.is_just_made)
    for name in session.mode.related:  # Fetched now, since the menu is drawn on the event loop.
        getattr(game, name)
    game, panel, changes = panel_of(session, refetch=False)
    return session, board.remark(game, panel), changes


def _kind(action: Action | None) -> str:
    if isinstance(action, Removal | Hint):
        return "remove" if isinstance(action, Removal) else "hint"
    return action or ""


def tell_open_boards(game: Game) -> None:
    """Announces a committed move that no tab made. Open boards take it for another tab's."""
    hub.publish_from_thread(game.topic, [game.mode, "moved"])


class OtherTabs:
    """Keeps two tabs on one game in step.

    Nearly every game has one tab, so moves are published only once a second has said hello.
    """

    def __init__(self, socket: Socket, topic: str, on_move: Callable[[], None]) -> None:
        self._id = secrets.token_hex(8)
        self._topic = topic
        self._on_move = on_move
        self._has_company = False
        socket.listen(topic, self._hear)
        socket.listen(MISSED, self._catch_up)
        self._say("hello")

    def tell(self) -> None:
        if self._has_company:
            self._say("moved")

    def _catch_up(self, _payload: object) -> None:
        if self._has_company:
            self._on_move()

    def _say(self, word: str) -> None:
        hub.publish(self._topic, [self._id, word])

    def _hear(self, message: Any) -> None:
        sender, word = message
        if sender == self._id:
            return
        self._has_company = True
        if word == "hello":
            self._say("moved")  # As we may have, while the hello was on its way.
        else:
            self._on_move()
