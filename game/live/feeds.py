"""Keeps a result's rank and tables live through its board's socket, so a win opens no other."""

from contextlib import ExitStack

from game.play.modes import Feed
from realtime.consumer import Socket
from realtime.live import Pusher, Regions


class Follower:
    """Stands in for a `LiveSocket` among the watchers of a feed's subject."""

    def __init__(self, feed: Feed, socket: Socket, player_id: int) -> None:
        self.player_id, self.query = player_id, feed.query
        self.on_close = ExitStack()
        self._pusher = Pusher(socket, feed.shown)
        feed.subject(socket.language).shared().join(self)

    async def push(self, regions: Regions) -> None:
        self._pusher.show(regions)

    async def dismiss(self) -> None:
        self.on_close.close()

    def stop(self) -> None:
        """Its result is gone, so nothing more is sent."""
        self._pusher.stop()
        self.on_close.close()
