"""A socket for a page that shows a little of a race, and is not the room's own."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from django.utils import translation

from players.models import Player
from players.visitors.sockets import VisitorSocket
from realtime.consumer import Close
from realtime.hub import MISSED
from realtime.pushes import Pusher, Regions
from realtime.tasks import spawn
from storage.threads import UNAVAILABLE, in_thread

PAUSE_S = 0.2  # News that arrives within this long of a drawing shares the next one.


class Drawing(NamedTuple):
    regions: Regions
    topics: list[str]
    lasts_s: float  # For changes that nobody announces.


class Follower(VisitorSocket):
    player: Player | None

    def draw(self) -> Drawing | None:
        """Runs in a thread. None closes the socket for good."""
        raise NotImplementedError

    async def opened(self) -> None:
        visitor = await self.identify()
        self.player = visitor.player if visitor else None
        self.route = self.scope["url_route"]["kwargs"]
        self._news, self._topics = asyncio.Event(), set[str]()
        self.on_close.callback(spawn(self._follow()).cancel)

    async def _follow(self) -> None:
        pusher = Pusher(self)
        try:
            while drawing := await in_thread(self._draw_in_language):
                pusher.show(drawing.regions)
                self._listen_to({MISSED, *drawing.topics})
                await asyncio.sleep(PAUSE_S)
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._news.wait(), drawing.lasts_s)
                self._news.clear()
        except UNAVAILABLE:
            await self.close(Close.TRY_AGAIN)
        else:
            pusher.close()

    def _draw_in_language(self) -> Drawing | None:
        with translation.override(self.language):
            return self.draw()

    def _listen_to(self, topics: set[str]) -> None:
        for topic in topics - self._topics:
            self.listen(topic, lambda _: self._news.set())
            self._topics.add(topic)
            self._news.set()  # Its news may have come while we were drawing.
