"""Pushes results to everyone who is watching a list of them."""

import asyncio
from collections.abc import Sequence
from time import monotonic
from typing import Any

from leaderboard.dailies import attempts, days
from leaderboard.ranking.standings import Listing
from leaderboard.ranking.tables import Table, playing_now
from leaderboard.ranking.tallies import STANDINGS_CHANGED
from players.sockets import LiveSocket
from realtime import presence
from realtime.live import Drawing, Regions, Subject

TOPICS = (STANDINGS_CHANGED, presence.TOPIC)
# Results that arrive within this long of a push share the next one.
PAUSE_S = 0.5
# Each push costs a write to every watcher, so a crowd gets fewer, but each within a second.
CROWD, CROWDED_PAUSE_S = 100, 0.8
# At midnight the count of players changes all the time, with thousands watching it.
PRESENCE_PAUSE_S_PER_WATCHER = 0.002


class ResultList(Subject[LiveSocket]):
    """Sets the pace for the standings and the clubs' tables, by their watchers taken together."""

    turn = asyncio.Semaphore(1)
    _crowd = 0
    _presence_at = 0.0

    def join(self, watcher: LiveSocket, shown: Drawing | None = None) -> None:
        ResultList._crowd += 1
        super().join(watcher, shown)

    def leave(self, watcher: LiveSocket) -> None:
        ResultList._crowd -= 1
        super().leave(watcher)

    def hear(self, topic: str, payload: Any) -> None:
        if topic != presence.TOPIC:
            self.redraw()
        elif monotonic() >= self._presence_at + PRESENCE_PAUSE_S_PER_WATCHER * self._crowd:
            self._presence_at = monotonic()  # Reports are repeated, so skipping one loses nothing.
            self.push()

    def pause_s(self, spent_s: float) -> float:
        pause_s = CROWDED_PAUSE_S if self._crowd > CROWD else PAUSE_S
        return max(pause_s - spent_s, PAUSE_S / 4)


class Standings(ResultList):
    def __init__(self, language: str, listing: Listing) -> None:
        super().__init__(language, key=listing)
        self._listing = listing

    def draw(self, watchers: Sequence[LiveSocket]) -> Drawing:
        until = days.next_change()
        table = Table(self._listing, [each.player_id for each in watchers if each.player_id])
        regions = {each: table.regions_for(each.player_id) for each in watchers}
        return Drawing(regions, TOPICS, until)

    def before_push(self) -> None:
        is_today = self._listing.day == days.today()
        self._moving = {"playing-now": playing_now(self.language) if is_today else ""}

    def moving_regions(self, watcher: LiveSocket) -> Regions:
        return self._moving


class StandingsSocket(LiveSocket):
    async def find_subject(self) -> Standings:
        listing = Listing.from_query(self.route["day"], self.query)
        if self.player_id and not listing.is_brief:
            self.listen(attempts.topic(self.player_id), lambda _: self.subject.redraw(self))
        return Standings(self.language, listing)
