"""Pushes new results and the number playing to everyone who is watching."""

import asyncio
import logging
from collections import defaultdict

from django.utils import translation

from leaderboard import tables
from leaderboard.standings import Listing
from players.sockets import VisitorSocket
from realtime import presence
from realtime.consumer import changed_regions
from realtime.database import UNAVAILABLE, in_thread
from realtime.hub import MISSED, hub
from realtime.tasks import Worker

logger = logging.getLogger(__name__)

STANDINGS_CHANGED = "standings"
# Results that arrive within this long of a push share the next one.
PAUSE_S = 0.25
RETRY_S = 2
SENDS_PER_TURN = 50


class StandingsSocket(VisitorSocket):
    async def opened(self) -> None:
        visitor = await self.identify()
        player = await in_thread(lambda: visitor and visitor.player)
        self.viewer = player.pk if player else None
        self.listing = Listing.from_query(self.scope["url_route"]["kwargs"]["day"], self.query)
        self._shown: dict[str, str] = {}
        feed.join(self)
        self.on_close.callback(feed.leave, self)

    async def show(self, regions: dict[str, str]) -> None:
        if html := changed_regions(self._shown, regions):
            self._shown |= regions
            await self.send_html(html)


class Feed:
    def __init__(self) -> None:
        self._watchers: set[StandingsSocket] = set()
        self._needs_table: set[StandingsSocket] = set()
        self._is_due = False
        self._pusher = Worker(self._push_while_due)

    def join(self, watcher: StandingsSocket) -> None:
        hub.subscribe(STANDINGS_CHANGED, self._standings_changed)
        hub.subscribe(MISSED, self._standings_changed)
        hub.subscribe(presence.TOPIC, self._push_soon)
        presence.presence.listen()
        self._watchers.add(watcher)
        self._needs_table.add(watcher)
        self._push_soon()

    def leave(self, watcher: StandingsSocket) -> None:
        self._watchers.discard(watcher)
        self._needs_table.discard(watcher)

    def _standings_changed(self, _payload: object) -> None:
        self._needs_table |= self._watchers
        self._push_soon()

    def _push_soon(self, _payload: object = None) -> None:
        self._is_due = True
        self._pusher.wake()

    async def _push_while_due(self) -> None:
        while self._is_due:
            self._is_due = False
            waiting, self._needs_table = self._needs_table, set()
            try:
                drawn = await in_thread(_draw_tables, waiting) if waiting else {}
            except UNAVAILABLE as error:
                logger.warning("The standings could not be read: %r", error)
                await asyncio.sleep(RETRY_S)
                self._standings_changed(None)
                continue
            await self._send(drawn)
            await asyncio.sleep(PAUSE_S)

    async def _send(self, drawn: dict[StandingsSocket, str]) -> None:
        playing = {}
        for language in {watcher.language for watcher in self._watchers}:
            with translation.override(language):
                playing[language] = tables.playing_now()
        for sent, watcher in enumerate(list(self._watchers), start=1):
            table = {"standings": drawn[watcher]} if watcher in drawn else {}
            await watcher.show(table | {"playing-now": playing[watcher.language]})
            if sent % SENDS_PER_TURN == 0:
                await asyncio.sleep(0)  # Sending never yields by itself, and moves are waiting.


def _draw_tables(watchers: set[StandingsSocket]) -> dict[StandingsSocket, str]:
    audiences = defaultdict(list)
    for watcher in watchers:
        audiences[watcher.listing, watcher.language].append(watcher)
    drawn: dict[StandingsSocket, str] = {}
    for (listing, language), audience in audiences.items():
        with translation.override(language):
            table = tables.Table(listing, {each.viewer for each in audience if each.viewer})
            drawn |= {watcher: table.html_for(watcher.viewer) for watcher in audience}
    return drawn


feed = Feed()
