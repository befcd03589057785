"""Keeps a room's pages up to date: one task in each process that has a socket in the room.

The task decides nothing. It reads the database when it is told to, when a stored time falls
due, and every few seconds anyway, which also repairs any push that was lost.
"""

import asyncio
import logging
from contextlib import ExitStack, suppress
from math import inf
from time import monotonic
from typing import Any

from django.template.loader import render_to_string
from django.urls import reverse

from players.visitors.sockets import VisitorSocket
from players.visitors.visitor import Visitor
from races.display.presenter import Presenter, Viewer, present
from races.lobby import rooms
from races.models import Room
from races.play import progress
from races.tournaments import hosting
from realtime.clock import now_ms
from realtime.consumer import Close
from realtime.hub import hub
from realtime.pushes import Pusher
from realtime.tasks import spawn
from storage.threads import UNAVAILABLE, in_thread

logger = logging.getLogger(__name__)

RENEW_EVERY_MS = 4000  # Well within `rooms.LINGER`.
RETRY_S = 1
# Moves that arrive within this long of a push share the next one.
PAUSE_S = 0.1


class Onlooker(VisitorSocket):
    pusher: Pusher
    viewer: Viewer

    def watch(self, room: Room) -> None:
        live = _live[room.code] = _live.get(room.code) or LiveRoom(room)
        live.add(self)
        self.on_close.callback(live.remove, self)

    def send_to(self, address: str) -> None:
        summons = render_to_string("races/room/summons.html", {"address": address})
        self.pusher.show({"room-summons": summons})
        self.pusher.close()


class ScreenSocket(Onlooker):
    """For anybody who has the code. It takes no seat."""

    async def opened(self) -> None:
        self.pusher = Pusher(self)
        visitor, code = await self.identify(), self.scope["url_route"]["kwargs"]["code"]
        player = visitor.player if visitor else None
        self.viewer = Viewer(player.pk if player else None, self.language, is_screen=True)
        try:
            self.watch(await in_thread(rooms.find, code))
        except rooms.Refused:
            await self.close(Close.GONE)

    def send_to(self, address: str) -> None:
        self.pusher.close()


class RoomSocket(Onlooker):
    """Opening it takes a seat, so that a link's preview takes none."""

    async def opened(self) -> None:
        self.pusher = Pusher(self)
        visitor, code = await self.identify(), self.scope["url_route"]["kwargs"]["code"]
        if visitor is None:
            await self.close(Close.GONE)
            return
        try:
            room, player_id = await in_thread(_take_seat, visitor, code)
        except rooms.Refused:
            self.send_to(Room(code=code).get_absolute_url())  # Which says why.
            return
        self.viewer = Viewer(player_id, self.language)
        self.watch(room)


def _take_seat(visitor: Visitor, code: str) -> tuple[Room, int]:
    room = rooms.find(code)
    rooms.join(room, visitor.stored_player())
    return room, visitor.stored_player().pk


async def let_linger(room: Room, player_id: int) -> None:
    with suppress(*UNAVAILABLE):  # Then the lease runs out by itself.
        await in_thread(rooms.renew, room, [player_id], rooms.LINGER)


class LiveRoom:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._sockets: set[Onlooker] = set()
        self._presenter: Presenter | None = None
        self._read_at = self._renew_at = 0.0  # By `monotonic`, since the clock may be set back.
        self._news = asyncio.Event()
        self._listening = ExitStack()
        spawn(self._run())

    def add(self, socket: Onlooker) -> None:
        self._sockets.add(socket)
        self._hear_room(None)

    def remove(self, socket: Onlooker) -> None:
        self._sockets.remove(socket)
        self._news.set()
        for player_id in _seated({socket}) - _seated(self._sockets):
            spawn(let_linger(self._room, player_id))

    def _hear_room(self, reaction: Any) -> None:
        if reaction is None:
            self._read_at = 0
        elif self._presenter:
            self._presenter.react(*reaction)
        self._news.set()

    def _hear_game(self, report: Any) -> None:
        if report is None:
            self._read_at = 0
        elif self._presenter:
            self._presenter.note(report[0], progress.RacerProgress(*report[1:]))
        self._news.set()

    async def _run(self) -> None:
        with self._listening:
            self._listen()
            while self._sockets:
                self._news.clear()
                try:
                    await self._push()
                except Exception as error:
                    is_outage = isinstance(error, UNAVAILABLE)
                    logger.warning("A room could not be read: %r", error, exc_info=not is_outage)
                    self._read_at = self._renew_at = monotonic() + RETRY_S
                await asyncio.sleep(PAUSE_S)
                await self._wait()
        del _live[self._room.code]

    async def _wait(self) -> None:
        change = _as_monotonic(self._presenter.next_change) if self._presenter else inf
        with suppress(TimeoutError):
            async with asyncio.timeout(min(self._read_at, change) - monotonic()):
                await self._news.wait()

    async def _push(self) -> None:
        if monotonic() >= self._read_at:
            await self._refresh()
        if presenter := self._presenter:
            presenter.move_to(now_ms())
            for socket in list(self._sockets):
                socket.pusher.show(presenter.regions_for(socket.viewer))

    async def _refresh(self) -> None:
        sockets, now = set(self._sockets), monotonic()
        audience = {socket.viewer for socket in sockets}
        if now >= self._renew_at:  # An open socket is what keeps a seat.
            self._renew_at = now + RENEW_EVERY_MS / 1000
            await in_thread(self._renew, sockets)
        self._read_at = self._renew_at
        presenter = await in_thread(self._read, audience)
        if presenter:
            presenter.carry_on_from(self._presenter)
            self._read_at = min(self._read_at, _as_monotonic(presenter.next_snapshot))
        self._presenter = presenter
        self._listen()
        for socket in sockets:
            if presenter is None:
                socket.send_to(self._room.get_absolute_url())  # Which says what happened.
            elif not (socket.viewer.is_screen or presenter.has_seat(socket.viewer.player_id)):
                socket.send_to(reverse("races"))

    def _renew(self, sockets: set[Onlooker]) -> None:
        """Runs in a thread."""
        rooms.renew(self._room, _seated(sockets))
        hosting.note_present(self._room, {socket.viewer.player_id for socket in sockets})

    def _read(self, audience: set[Viewer]) -> Presenter | None:
        """Runs in a thread. None if the room has expired."""
        try:
            room = rooms.find(self._room.code)
        except rooms.NoRoom:
            return None
        return present(room, audience, self._presenter)

    def _listen(self) -> None:
        self._listening.close()
        games = self._presenter.game_ids if self._presenter else []
        listeners = {progress.topic(game_id): self._hear_game for game_id in games}
        for topic, listener in [*listeners.items(), (self._room.topic, self._hear_room)]:
            hub.subscribe(topic, listener)
            self._listening.callback(hub.unsubscribe, topic, listener)


def _as_monotonic(at_ms: float) -> float:
    return monotonic() + (at_ms - now_ms()) / 1000


def _seated(sockets: set[Onlooker]) -> set[int]:
    viewers = (socket.viewer for socket in sockets)
    return {each.player_id for each in viewers if each.player_id and not each.is_screen}


_live: dict[str, LiveRoom] = {}
