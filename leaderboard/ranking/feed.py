"""Pushes results to everyone who is watching a list, drawing each list once."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Hashable, Sequence
from time import monotonic
from typing import Self

from django.utils import translation

from players.visitors.sockets import VisitorSocket
from realtime import presence
from realtime.consumer import Close
from realtime.hub import MISSED, hub
from realtime.pushes import Pusher, Regions
from realtime.tasks import Worker
from storage.threads import UNAVAILABLE, in_thread

logger = logging.getLogger(__name__)

STANDINGS_CHANGED = "standings"  # With the id of the player concerned, or None for anyone.
# Results that arrive within this long of a push share the next one.
PAUSE_S = 0.5
# Each push costs a write to every watcher, so a crowd gets fewer, but each within a second.
CROWD, CROWDED_PAUSE_S = 100, 0.8
# At midnight the count of players changes all the time, with thousands watching it.
PRESENCE_PAUSE_S_PER_WATCHER = 0.002
RETRY_S = 2
PUSHES_AT_ONCE = 25


class Watcher(VisitorSocket):
    async def opened(self) -> None:
        visitor = await self.identify()
        self.viewer = visitor.player.pk if visitor and visitor.player else None
        self.pusher = Pusher(self)
        if subject := await self.find_subject():
            self.subject = subject
            feed.join(self)
            self.on_close.callback(feed.leave, self)
        else:
            await self.close(Close.GONE)

    async def find_subject(self) -> Hashable:
        """What is being watched, or None. Watchers of equal subjects are drawn together."""
        raise NotImplementedError

    def draw(self, audience: Sequence[Self]) -> dict[Self, Regions]:
        """Queries the database. One who is left out may no longer watch."""
        raise NotImplementedError

    def cares_about(self, player_id: int) -> bool:
        return True

    def has_news(self) -> bool:
        """Asked when players come and go: whether that calls for drawing again."""
        return False

    def presence_regions(self) -> Regions:
        """What can be shown of players coming and going without a query."""
        return {}


class Feed:
    def __init__(self) -> None:
        self._watchers: set[Watcher] = set()
        self._stale: set[Watcher] = set()
        self._is_due = False
        self._presence_at = 0.0
        self._pusher = Worker(self._push_while_due)

    def join(self, watcher: Watcher) -> None:
        hub.subscribe(STANDINGS_CHANGED, self._standings_changed)
        hub.subscribe(MISSED, self._standings_changed)
        hub.subscribe(presence.TOPIC, self._presence_changed)
        self._watchers.add(watcher)
        self.redraw({watcher})

    def leave(self, watcher: Watcher) -> None:
        self._watchers.discard(watcher)
        self._stale.discard(watcher)

    def redraw(self, watchers: set[Watcher]) -> None:
        self._stale |= watchers & self._watchers
        self._is_due = True
        self._pusher.wake()

    def _standings_changed(self, player_id: int | None) -> None:
        fresh = self._watchers - self._stale
        self.redraw({each for each in fresh if player_id is None or each.cares_about(player_id)})

    def _presence_changed(self, _report: object) -> None:
        # One that is passed over is made up for, since reports are repeated.
        if monotonic() >= self._presence_at + PRESENCE_PAUSE_S_PER_WATCHER * len(self._watchers):
            self._presence_at = monotonic()
            self.redraw(set())

    async def _push_while_due(self) -> None:
        while self._is_due:
            self._is_due, began = False, monotonic()
            stale, self._stale = self._stale | {w for w in self._watchers if w.has_news()}, set()
            try:
                drawn = await in_thread(_draw, stale) if stale else {}
            except UNAVAILABLE as error:
                logger.warning("The standings could not be read: %r", error)
                await asyncio.sleep(RETRY_S)
                self.redraw(stale)
                continue
            await self._send(drawn)
            pause_s = CROWDED_PAUSE_S if len(self._watchers) > CROWD else PAUSE_S
            await asyncio.sleep(max(began + pause_s - monotonic(), PAUSE_S / 4))

    async def _send(self, drawn: dict[Watcher, Regions | None]) -> None:
        for number, watcher in enumerate(list(self._watchers), start=1):
            if (regions := drawn.get(watcher, {})) is None:
                watcher.pusher.close()
            else:
                watcher.pusher.show(regions | watcher.presence_regions())
            if number % PUSHES_AT_ONCE == 0:
                await asyncio.sleep(0)  # Moves are waiting.


def _draw(watchers: set[Watcher]) -> dict[Watcher, Regions | None]:
    audiences = defaultdict(list)
    for watcher in watchers:
        audiences[watcher.subject, watcher.language].append(watcher)
    drawn: dict[Watcher, Regions | None] = dict.fromkeys(watchers)
    for (_, language), audience in audiences.items():
        with translation.override(language):
            drawn |= audience[0].draw(audience)
    return drawn


feed = Feed()
