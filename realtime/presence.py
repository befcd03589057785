"""Which players are in each room now, over all processes."""

import asyncio
import time
from collections import Counter, defaultdict
from typing import Any

from realtime.hub import hub

TOPIC = "presence"
CHECK_S = 0.5
REPEAT_S = 5
# A process that was killed stops reporting, and its players stop counting.
FORGET_S = 3 * REPEAT_S


class Presence:
    def __init__(self) -> None:
        self._sockets: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self._reports: dict[str, tuple[float, dict[str, list[int]]]] = {}
        self._rooms: dict[str, frozenset[int]] = {}

    def enter(self, room: str, player_id: int) -> None:
        self._sockets[room][player_id] += 1

    def leave(self, room: str, player_id: int) -> None:
        sockets = self._sockets[room]
        sockets[player_id] -= 1
        if not sockets[player_id]:
            del sockets[player_id]

    def players(self, room: str) -> frozenset[int]:
        """Safe to call from any thread."""
        return self._rooms.get(room, frozenset())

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
        hub.subscribe(TOPIC, self._note)
        reported, due = None, 0.0
        while True:
            rooms = {room: list(players) for room, players in self._sockets.items()}
            if rooms != reported or time.monotonic() >= due:
                hub.publish(TOPIC, {"process": hub.process, "rooms": rooms})
                reported, due = rooms, time.monotonic() + REPEAT_S
            await asyncio.sleep(CHECK_S)


presence = Presence()
