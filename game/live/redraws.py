"""Draws a board's remark or result, and again when its mode says that it may have changed."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import ExitStack

from django.core.exceptions import ObjectDoesNotExist
from django.utils import timezone, translation

from game.models import Game
from game.play.modes import MODES, Panel
from game.play.session import GameGone, GameSession
from game.rendering import board
from realtime.consumer import Socket
from realtime.hub import MISSED, hub
from realtime.tasks import Worker
from storage.threads import in_thread

JITTER_S = 3
# Every board of a daily may be due at once, and must leave database threads for those playing.
_redrawing = asyncio.Semaphore(2)


class Redraws:
    """Calls `redraw` after a push on one of the topics, and when the moment has come."""

    def __init__(self, socket: Socket, redraw: Callable[[], Awaitable[None]]) -> None:
        self._socket = socket
        self._redraw = redraw
        self._is_due = False
        self._worker = Worker(self._work)
        self._watching = socket.on_close.enter_context(ExitStack())

    async def draw(self, session: GameSession, *, refetch: bool = True) -> str:
        """The result if the game has ended, or else the remark."""
        has_ended = session.state.has_ended
        game, panel = await in_thread(_with_panel, session.game, refetch)
        if has_ended == session.state.has_ended:
            self.watch(panel)  # Before drawing, so that no push falls between the two.
        return await in_thread(drawn, game, panel, session, has_ended=has_ended)

    def watch(self, panel: Panel) -> None:
        """Instead of the earlier ones."""
        self._watching.close()
        if self._socket.closed:
            return
        for topic in set(panel.topics):
            self._listen(topic, self._wake)
        if panel.topics:
            self._listen(MISSED, lambda _: self._wake_after(0))
        if panel.until and panel.until > timezone.now():
            self._wake_after((panel.until - timezone.now()).total_seconds())

    def _listen(self, topic: str, listener: Callable[[object], None]) -> None:
        hub.subscribe(topic, listener)
        self._watching.callback(hub.unsubscribe, topic, listener)

    def _wake_after(self, seconds: float) -> None:
        delay = seconds + random.uniform(0, JITTER_S)
        self._watching.callback(asyncio.get_running_loop().call_later(delay, self._wake).cancel)

    def _wake(self, _payload: object = None) -> None:
        self._is_due = True
        self._worker.wake()

    async def _work(self) -> None:
        translation.activate(self._socket.language)
        while self._is_due and not self._socket.closed:
            async with _redrawing:
                self._is_due = False
                await self._redraw()


def drawn(game: Game, panel: Panel, session: GameSession, *, has_ended: bool) -> str:
    """Its player may be deleted between any two of the queries."""
    try:
        if has_ended:
            return board.result(game, panel, session.view().score)
        return board.remark(game, panel)
    except ObjectDoesNotExist:
        _fetched_again(game)  # Raises GameGone, if that is the reason.
        raise


def _with_panel(game: Game, refetch: bool) -> tuple[Game, Panel]:
    found = _fetched_again(game) if refetch else game
    return found, MODES[found.mode].display.panel(found)


def _fetched_again(game: Game) -> Game:
    """Without the related rows that it had cached."""
    found = Game.objects.filter(pk=game.pk, player=game.player_id).first()
    if found is None:
        raise GameGone
    return found
