"""Keeps a result's rank and tables live through its board's socket, so a win opens no other."""

from collections.abc import Awaitable, Callable
from contextlib import ExitStack

from game.play.modes import Feed
from realtime.live import Regions, changed_regions
from realtime.tasks import Worker

# Calls the function once the socket is free, and sends any HTML that it gives.
Send = Callable[[Callable[[], str]], Awaitable[None]]


class Follower:
    """Stands in for a `LiveSocket` among the watchers of a feed's subject."""

    def __init__(self, feed: Feed, language: str, player_id: int, send: Send) -> None:
        self.player_id, self.query = player_id, feed.query
        self.on_close = ExitStack()
        self._shown, self._wanted = feed.shown, feed.shown
        self._send = send
        self._sender = Worker(self._catch_up)  # So that a stalled reader holds up nobody.
        self._has_stopped = False
        feed.subject(language).shared().join(self)

    async def push(self, regions: Regions) -> None:
        self._wanted = self._wanted | regions
        if self._is_behind():
            self._sender.wake()

    async def dismiss(self) -> None:
        self.on_close.close()

    def stop(self) -> None:
        """Its result is gone, so nothing more is sent."""
        self._has_stopped = True
        self.on_close.close()

    def _is_behind(self) -> bool:
        return not self._has_stopped and self._wanted != self._shown

    async def _catch_up(self) -> None:
        while self._is_behind():
            await self._send(self._news)

    def _news(self) -> str:
        shown, self._shown = self._shown, self._wanted
        return "" if self._has_stopped else changed_regions(shown, self._wanted)
