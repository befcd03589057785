"""Which players are in each room now, over all processes."""

import asyncio
import time
from collections import Counter, defaultdict
from contextlib import AbstractContextManager
from typing import Any

from realtime.hub import hub
from realtime.limits import counted

TOPIC = "presence"
CHECK_S = 0.5
REPEAT_S = 5
# A process that was killed stops reporting, and its players stop counting.
FORGET_S = 3 * REPEAT_S


class Presence:
    def __init__(self, topic: str, check_s: float) -> None:
        self._topic, self._check_s = topic, check_s
        self._sockets: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self._reports: dict[str, tuple[float, dict[str, list[int]]]] = {}
        self._rooms: dict[str, frozenset[int]] = {}

    def holding(self, room: str, player_id: int) -> AbstractContextManager[None]:
        return counted(self._sockets[room], player_id)

    def players(self, room: str) -> frozenset[int]:
        """Safe to call from any thread."""
        return self._rooms.get(room, frozenset())

    def anywhere(self) -> frozenset[int]:
        """Safe to call from any thread."""
        return frozenset[int]().union(*self._rooms.values())

    def _note(self, report: Any) -> None:
        now = time.monotonic()
        alive = {key: old for key, old in self._reports.items() if old[0] > now - FORGET_S}
        self._reports = alive | {report["process"]: (now, report["rooms"])}
        rooms: dict[str, frozenset[int]] = {}
        for _, reported in self._reports.values():
            for room, players in reported.items():
                rooms[room] = rooms.get(room, frozenset()).union(players)
        self._rooms = rooms

    async def report_forever(self) -> None:
        hub.subscribe(self._topic, self._note)
        reported, due = None, 0.0
        while True:
            rooms = {room: list(players) for room, players in self._sockets.items() if players}
            if rooms != reported or time.monotonic() >= due:
                hub.publish(self._topic, {"process": hub.process, "rooms": rooms})
                reported, due = rooms, time.monotonic() + REPEAT_S
            await asyncio.sleep(self._check_s)


presence = Presence(TOPIC, CHECK_S)
# Everybody with a socket open, for the admin. On a topic of its own, so that it redraws no list.
everyone = Presence("everyone", 2)
