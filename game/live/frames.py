"""The frames that a board's socket sends, and the probes in them that measure its lag."""

from html import escape
from math import inf
from time import monotonic

from game.engine import lag
from game.engine.known_cards import KnownCards
from game.engine.moves import Action
from game.engine.view import View
from game.play.modes import Lesson
from game.play.session import GameSession
from game.rendering import board
from game.rendering.words import announcement
from realtime.live import Regions, changed_regions

RELOAD = (
    '<i hx-swap-oob="beforeend:body">'
    '<i hidden hx-get="/play/reload/" hx-trigger="load delay:500ms"></i></i>'
)


class Frames:
    """Draws only what a socket hasn't been sent, so every frame must be sent, and in order.

    A page from another `build` is told to reload. It is served as any other until it has, so that
    its unanswered moves arrive.
    """

    def __init__(self, session: GameSession, language: str, build: str) -> None:
        self._session = session
        self._language = language
        self._is_stale = build != board.build_id()
        self._known = KnownCards(session.state.start)
        self._view = View()
        self._shown: Regions = {}
        self.number = 0  # Of the next frame.
        self.remark = ""
        self.result = ""

    @property
    def is_behind(self) -> bool:
        """The game has moved on from the cards that were last drawn."""
        view = self._session.view()
        return (view.score.moves, view.status) != (self._view.score.moves, self._view.status)

    def board(self, action: Action | None, notice: str, line: str, **status: object) -> str:
        """`notice` is HTML that passes, and `line` is text that stays."""
        session, view = self._session, self._session.view()
        since = self._view if self.number else None
        lesson = session.mode.display.lesson(view)
        regions = board.regions(
            view,
            self._language,
            session.mode,
            since=since,
            lesson=Lesson(line) if line else lesson,
            remark=self.remark,
            result=self.result,
            bare=True,
        )
        regions |= session.mode.display.regions(session.game, session.state, self._language)
        if notice:
            regions["refusal"] = notice
            self._shown.pop("refusal", None)  # The same slip twice is told twice.
        html = changed_regions(self._shown, regions)
        if since is None:
            html += changed_regions({}, board.menu(session.game, session.mode))
            html = RELOAD + html if self._is_stale else html
        is_news = since or not view.score.moves  # A deal is; a mere reconnect is not.
        if is_news and (spoken := announcement(self._language, action, self._view, view)):
            html += changed_regions({}, {"announcer": escape(spoken)})
        self._view = view
        self._shown |= regions
        return self._status(view, lesson, status | board.news(view, since)) + html

    def status(self, notice: str = "", **status: object) -> str:
        """Leaves the cards as they are."""
        region = {"refusal": notice} if notice else {}
        self._shown |= region
        view = self._session.view()
        lesson = self._session.mode.display.lesson(view)
        return self._status(view, lesson, status) + changed_regions({}, region)

    def _status(self, view: View, lesson: Lesson | None, more: dict[str, object]) -> str:
        session, fields = self._session, {"frame": self.number, **more}
        fields["mark"] = session.marks.latest
        if session.has_begun:
            fields |= self._known.news(session.state)
        if not self.number:
            fields["socket"] = session.game.socket_path
        self.number += 1
        return board.status_element(view, lesson, **fields)


FIRST_PROBES = 3
PROBE_EVERY_S = 1
OUTAGE_S = 2.5  # A reply later than this says nothing about the line's usual speed.
NOTICEABLE_MS = 40  # Each probe costs a message, so a quicker line is left alone.
SLOW_MS = 120


class LagMeter:
    """Measures a socket's round trip, and the credit that its player earns by waiting for cards.

    A new socket starts from nothing, so a wait that spans a reconnect earns none.
    """

    def __init__(self, *, is_dealing: bool) -> None:
        self._round_trip = lag.RoundTrip()
        self._probe: int | None = None
        self._probed_at = -inf
        self._last_claim_ms = 0
        self._is_owed = is_dealing  # A card that was new to the player can be claimed for once.
        self.earned_ms = 0  # Kept through a refusal, for the next move that is stored.

    @property
    def is_slow(self) -> bool:
        return self._round_trip.ms >= SLOW_MS

    def status(self, frame: int) -> dict[str, object]:
        """The status fields for a frame that is about to be sent."""
        fields: dict[str, object] = {"slow": True} if self.is_slow else {}
        if self._is_probe_due():
            self._probe, self._probed_at = frame, monotonic()
            fields["probe"] = True
        return fields

    def hear_reply(self, frame: int) -> None:
        passed = monotonic() - self._probed_at
        if frame == self._probe and passed < OUTAGE_S:
            self._probe = None
            self._round_trip.add(int(passed * 1000))

    def moved(self, *, has_turned_card: bool) -> None:
        self.earned_ms = 0
        self._is_owed |= has_turned_card

    def claim(self, waited_ms: int) -> None:
        self._last_claim_ms = waited_ms
        if self._is_owed and waited_ms > 0:
            self._is_owed = False
            self.earned_ms = lag.earned(waited_ms, self._round_trip.ms)

    def _is_probe_due(self) -> bool:
        passed = monotonic() - self._probed_at
        if self._probe is not None:
            return passed >= OUTAGE_S
        if len(self._round_trip.samples) < FIRST_PROBES:
            return True
        is_noticeable = max(self._round_trip.ms, self._last_claim_ms) >= NOTICEABLE_MS
        return is_noticeable and passed >= PROBE_EVERY_S
