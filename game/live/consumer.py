"""The board's socket: inputs come in, and the regions that changed go out."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import ExitStack, nullcontext
from html import escape
from math import inf
from time import monotonic
from typing import Any

from django.utils import translation
from django.utils.translation import gettext as _

from game.engine.known_cards import KnownCards
from game.engine.moves import Action, Hint, IllegalMove, Removal
from game.engine.view import View
from game.live.lag_meter import LagMeter
from game.live.redraws import Redraws, Triggers
from game.live.tabs import OtherTabs
from game.models import Game, Outcome
from game.play.inputs import PAGE_ID, PROBE_REPLY, Input, Malformed, parse_input
from game.play.modes import MODES
from game.play.session import GameGone, GameSession
from game.rendering import board, words
from game.rendering.announcements import announcement
from players.visitors.sockets import VisitorSocket
from players.visitors.visitor import Visitor
from realtime.clock import now_ms
from realtime.consumer import Close
from realtime.limits import OverLimit
from realtime.presence import presence
from realtime.pushes import Regions, changed_regions
from realtime.tasks import Worker, spawn
from storage.threads import UNAVAILABLE, in_thread

logger = logging.getLogger(__name__)

TIME_UP_POLL_MS = 250  # A job ends the game, a moment after its deadline.
# A crowd waits here, before its clocks begin, and leaves database threads for those playing.
_starting = asyncio.Semaphore(8)
# The page gives up on a socket soon after this, and would miss the cards while its clock ran.
LONGEST_QUEUE_S = 15


class BoardSocket(VisitorSocket):
    session: GameSession

    async def opened(self) -> None:
        self._lock = asyncio.Lock()  # An input and another tab's news never overlap.
        self._frames = 0
        self._view = View()
        self._shown: Regions = {}
        self._result = ""
        self._is_bare = _takes_bare_cards(self.scope, self.query)
        self._behind = False
        self._follower = Worker(self._follow)
        self._redraws = Redraws(self, self._redraw)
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
        game = await in_thread(_find_game, visitor, self.query, **self.scope["url_route"]["kwargs"])
        if is_newcomer:  # `identify` found no row to watch.
            self.listen(f"player:{game.player_id}", self._identity_changed)
        # Before the log is read, so that no move falls between the two.
        self._tabs = OtherTabs(self, game.topic, self._look_again)
        self.session, triggers, self._remark = await in_thread(_open_session, game, page)
        self._redraws.watch(triggers)
        self._answered = self.session.applied
        self._known = KnownCards(self.session.state.start)
        self._lag = LagMeter(is_dealing=not self.session.state.moves)
        if self.session.mode.shows_presence:
            presence.enter(game.mode, game.player_id)
            self._present.callback(presence.leave, game.mode, game.player_id)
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
                await self._send_notice(_("Your move is not saved yet. We keep trying."))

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
            await self._show(notice=_("That message made no sense, so nothing has changed."))
            return
        if given.counter == max(self._answered, given.acknowledged) + 1 > self._answered:
            await self._play(given)
        else:
            # A repeat, or one that overtook a lost input: the page resends from our counter on.
            await self._send_frame()

    async def _play(self, given: Input) -> None:
        action, notice, seen = None, "", self.session.state.seen
        self._lag.claim(given.waited_ms)
        try:
            action = await self.session.play(given, self._lag.earned_ms)
        except IllegalMove as error:
            notice = words.refusal_text(error)
            await in_thread(self.session.catch_up)  # The page may be out of date, and so may we.
        except OverLimit as error:
            notice = error.text
        self._answered = max(given.counter, self.session.applied)
        if action:
            self._lag.moved(has_turned_card=self.session.state.seen is not seen)
            self._tabs.tell()
        await self._show(action, notice)

    async def refuse(self, error: OverLimit) -> None:
        async with self._lock:
            await self._send_notice(error.text)

    async def answer_heartbeat(self) -> None:
        async with self._lock:
            await self._send_frame()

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

    async def _redraw(self) -> None:
        """Shows the remark or the result as it is now."""
        had_ended = self.session.state.has_ended
        try:
            html = await self._redraws.draw(self.session)  # Unlocked, so that no move waits.
        except GameGone:
            await self.close(Close.NEW_IDENTITY)
        except UNAVAILABLE:
            await self.close(Close.TRY_AGAIN)
        else:
            async with self._lock:
                texts = ("", html) if had_ended else (html, "")
                if had_ended == self.session.state.has_ended and texts != (
                    self._remark,
                    self._result,
                ):
                    self._remark, self._result = texts
                    await self._show()

    async def _show(self, action: Action | None = None, notice: str = "") -> None:
        view = self.session.view()
        if self.session.state.has_ended and not self._result:
            self._present.close()
            self._remark, is_stale = "", not self.session.game.outcome
            self._result = await self._redraws.draw(self.session, refetch=is_stale)
        lesson = self.session.mode.lesson(view)
        regions = board.regions(
            view,
            self.language,
            since=self._view if self._frames else None,
            lesson=lesson,
            remark=self._remark,
            result=self._result,
            may_give_up=self.session.mode.has_review,
            bare=self._is_bare,
        )
        if notice:
            regions["refusal"] = board.refusal(notice)
            self._shown.pop("refusal", None)  # The same slip twice is told twice.
        html = changed_regions(self._shown, regions)
        if not self._frames:
            html += changed_regions({}, {"menu": board.menu(self.session.game, self.session.mode)})
        is_news = self._frames or not view.score.moves  # A deal is; a mere reconnect is not.
        if is_news and (spoken := announcement(self.language, action, self._view, view)):
            html += changed_regions({}, {"announcer": escape(spoken)})
        self._view = view
        self._shown |= regions
        await self._send_frame(html, view, did="refused" if notice else _kind(action))

    async def _send_notice(self, notice: str) -> None:
        """Needs no database, unlike showing a win."""
        region = {"refusal": board.refusal(notice)}
        self._shown |= region
        await self._send_frame(changed_regions({}, region), did="postponed")

    async def _send_frame(self, html: str = "", view: View | None = None, did: str = "") -> None:
        if view is None:
            view = self.session.view()
            if (view.score.moves, view.status) != (self._view.score.moves, self._view.status):
                # Showing it failed. A status without its cards would leave the board untrue.
                await self.close(Close.TRY_AGAIN)
        more = {"frame": self._frames, "acked": self._answered, "did": did}
        more |= self._lag.status(self._frames)
        if self.session.has_begun:
            more |= self._known.news(self.session.state)
        if not self._frames:
            more["socket"] = self.session.game.socket_path
        self._frames += 1
        lesson = self.session.mode.lesson(view)
        await self.send_html(board.status_element(view, lesson, **more) + html)


def _find_game(visitor: Visitor, query: Mapping[str, str], key: str = "", mode: str = "") -> Game:
    game = None
    if key and visitor.player:
        game = visitor.player.games.filter(key=key).first()
    elif mode in MODES:
        game = MODES[mode].open(visitor, query)
    if game is None or game.outcome == Outcome.SOLVED:
        raise GameGone
    return game


def _takes_bare_cards(scope: Mapping[str, Any], query: Mapping[str, str]) -> bool:
    """A script needs no pictures. A browser that doesn't draw its own has an older page open."""
    agent: bytes = dict(scope["headers"]).get(b"user-agent", b"")
    return "bare" in query or not agent.startswith(b"Mozilla/")


def _open_session(game: Game, page: str) -> tuple[GameSession, Triggers, str]:
    session = GameSession(game, page)
    return session, Triggers.of(game), session.mode.remark(game)


def _kind(action: Action | None) -> str:
    if isinstance(action, Removal | Hint):
        return "remove" if isinstance(action, Removal) else "hint"
    return action or ""
