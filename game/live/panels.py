"""What a board's socket draws in the background: its remark or result, and a rewind's reason."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Sequence
from datetime import timedelta
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.utils import timezone, translation

from game.coaching import explain_rewind
from game.models import Game
from game.play.modes import Panel
from game.play.session import GameGone, GameSession
from game.rendering import board
from realtime import limits
from realtime.consumer import Socket
from realtime.hub import MISSED
from realtime.live import Drawing, Subject, Watcher, after
from realtime.tasks import Worker
from storage.threads import UNAVAILABLE, in_thread

JITTER_S = 3


class LivePanel(Subject[Watcher]):
    turn = asyncio.Semaphore(2)  # Every board of a daily may be due at once.

    def __init__(self, language: str, session: GameSession) -> None:
        super().__init__(language)
        self._session = session

    def draw(self, watchers: Sequence[Watcher]) -> Drawing:
        session, has_ended = self._session, self._session.state.has_ended
        try:
            game, panel, changes = panel_of(session, refetch=True)
            html = drawn(game, panel, session, has_ended=has_ended)
        except GameGone:
            return Drawing(dismissed=watchers)
        regions = {"result" if has_ended else "remark": html}
        return changes._replace(regions=dict.fromkeys(watchers, regions))

    async def result(self) -> str:
        """Draws the result for the frame that ends the game, without waiting for `turn`."""
        session = self._session
        game, panel, changes = await in_thread(panel_of, session, refetch=not session.game.outcome)
        self.follow(changes)  # Before drawing, so that no push falls between the two.
        return await in_thread(drawn, game, panel, session, has_ended=True)

    def hear(self, topic: str, payload: Any) -> None:
        if topic == MISSED:  # Every board hears that at once.
            self.redraw_at(after(random.uniform(0, JITTER_S)))
        else:
            self.redraw()

    def pause_s(self, spent_s: float) -> float:
        return 0


def panel_of(session: GameSession, *, refetch: bool) -> tuple[Game, Panel, Drawing]:
    """The game, its panel, and an empty drawing with the topics and time that change it."""
    game = _fetched_again(session.game) if refetch else session.game
    now, panel, until = timezone.now(), session.mode.display.panel(game), None
    if panel.until and panel.until > now:
        until = panel.until + timedelta(seconds=random.uniform(0, JITTER_S))
    return game, panel, Drawing(topics=panel.topics, until=until)


def drawn(game: Game, panel: Panel, session: GameSession, *, has_ended: bool) -> str:
    """Renders the result or the remark. Raises GameGone if the player is deleted meanwhile."""
    try:
        if has_ended:
            return board.result(game, panel, session.view().score)
        return board.remark(game, panel)
    except ObjectDoesNotExist:
        _fetched_again(game)  # Raises GameGone, if that is the reason.
        raise


def _fetched_again(game: Game) -> Game:
    """A fresh copy of the game, without its cached related rows."""
    found = Game.objects.filter(pk=game.pk, player=game.player_id).first()
    if found is None:
        raise GameGone
    return found


# Each waits for the solver, and must leave database threads for those playing.
_explaining = asyncio.Semaphore(2)


class RewindLine:
    """Says why a game was rewound. Worked out in the background, so that no move waits."""

    def __init__(
        self, socket: Socket, session: GameSession, show: Callable[[], Awaitable[None]]
    ) -> None:
        self._socket = socket
        self._session = session
        self._show = show
        # A worker doesn't inherit these.
        self._address, self._player = limits.address.get(), limits.player.get()
        self._worker = Worker(self._work)
        self._explained: int | None = None
        self._text = ""

    def request(self) -> str:
        """The line for the board as it is. If that isn't ready, `show` is called once it is."""
        if self._is_missing():
            self._worker.wake()
        return self._text if self._rewind() == self._explained else ""

    def _rewind(self) -> int | None:
        game, state = self._session.game, self._session.state
        is_silent = game.against_the_clock or state.paused or state.has_ended
        return None if is_silent else self._session.last_rewind

    def _is_missing(self) -> bool:
        return self._rewind() not in (None, self._explained)

    async def _work(self) -> None:
        translation.activate(self._socket.language)
        limits.address.set(self._address)
        limits.player.set(self._player)
        while self._is_missing() and not self._socket.closed:
            rewind = self._rewind()
            self._text = await self._explain()
            self._explained = rewind
            if self._text and rewind == self._rewind():
                await self._show()

    async def _explain(self) -> str:
        try:
            async with _explaining:
                return await in_thread(explain_rewind, self._session.game)
        except (limits.OverLimit, *UNAVAILABLE):
            return ""  # The rewind stands without it.
