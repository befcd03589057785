"""Keeps a room's pages up to date, and calls its players back from other pages.

It decides nothing. It reads the database when it is told to, when a stored time falls due, and
every few seconds anyway, which also repairs any push that was lost.
"""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from time import monotonic
from typing import Any

from django.conf import settings
from django.db.models import Q
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from players.models import Player
from players.sockets import LiveSocket
from players.visitors import Visitor
from races import rooms
from races.display.room_views import Presenter, Viewer
from races.models import LONGEST_IDLE, Room, Seat
from races.names import names_in
from races.play import progress
from races.play.progress import RacerProgress
from races.tournaments import hosting
from realtime.live import Drawing, Regions, Subject, after, fragment
from realtime.tasks import spawn
from storage.clock import now_ms
from storage.threads import UNAVAILABLE, in_thread

RENEW_EVERY_S = 4  # Well within `rooms.LINGER`.
# The pages that call a player back, by URL name, with the lookup from a seat to the page's key.
CALLING_PAGES = {
    "race_result": "room__races__key",
    "race_replay": "room__races__key",
    "computer_replay": "room__races__key",
    "review": "room__races__racers__game__key",
    "solution": "room__races__racers__game__key",
    "tournament_result": "room__tournament__key",
    "tournament_host": "room__code",
    "leave_room": "",
    "races": "",
    "me": "",
}


class Onlooker(LiveSocket):
    viewer: Viewer

    def sent_to(self, address: str) -> Regions:
        if self.viewer.is_screen:
            return {}
        return {"room-summons": fragment("races/room/summons.html", self.language, address=address)}


class ScreenSocket(Onlooker):
    """For anybody who has the code. It takes no seat."""

    async def find_subject(self) -> "RoomPages | None":
        self.viewer = Viewer(self.player_id, self.language, is_screen=True)
        with suppress(rooms.Refused):
            return RoomPages(await in_thread(rooms.find, self.route["code"]))
        return None


class RoomSocket(Onlooker):
    """Opening it takes a seat, so that a link's preview takes none."""

    async def find_subject(self) -> "RoomPages | None":
        if self.visitor is None:
            return None
        code, self.viewer = self.route["code"], Viewer(None, self.language)
        try:
            room, player_id = await in_thread(_take_seat, self.visitor, code)
        except rooms.Refused:
            await self.push(self.sent_to(Room(code=code).get_absolute_url()))  # Which says why.
            return None
        self.viewer = Viewer(player_id, self.language)
        return RoomPages(room)


def _take_seat(visitor: Visitor, code: str) -> tuple[Room, int]:
    room = rooms.find(code)
    rooms.join(room, visitor.stored_player())
    return room, visitor.stored_player().pk


async def _let_linger(room: Room, player_id: int) -> None:
    with suppress(*UNAVAILABLE):  # Then the lease runs out by itself.
        await in_thread(rooms.renew, room, [player_id], rooms.LINGER)


class RoomPages(Subject[Onlooker]):
    """One reading of the room serves its players and screens, each drawn in their own language."""

    usual_pause_s = 0.1

    def __init__(self, room: Room) -> None:
        super().__init__(settings.LANGUAGE_CODE, key=room.code)
        self._room = room
        self._presenter: Presenter | None = None
        self._read: Presenter | None = None  # By the thread, for the event loop to take over.
        self._renew_at = 0.0  # By `monotonic`, since the clock may be set back.
        self._tick: asyncio.TimerHandle | None = None

    def join(self, watcher: Onlooker, shown: Drawing | None = None) -> None:
        super().join(watcher, shown)
        self.redraw()  # The others see the newcomer.

    def leave(self, watcher: Onlooker) -> None:
        super().leave(watcher)
        for player_id in _seated([watcher]) - _seated(self.watchers):
            spawn(_let_linger(self._room, player_id))

    def draw(self, watchers: Sequence[Onlooker]) -> Drawing:
        if monotonic() >= self._renew_at:  # An open socket is what keeps a seat.
            rooms.renew(self._room, _seated(watchers))
            hosting.note_present(self._room, {each.viewer.player_id for each in watchers})
            self._renew_at = monotonic() + RENEW_EVERY_S
        try:
            room = rooms.find(self._room.code)
        except rooms.NoRoom:
            address = self._room.get_absolute_url()  # Which says what happened.
            return Drawing({each: each.sent_to(address) for each in watchers}, dismissed=watchers)
        self._read = read = Presenter(room, {each.viewer for each in watchers}, self._presenter)
        unseated = {
            each: each.sent_to(reverse("races"))
            for each in watchers
            if not (each.viewer.is_screen or read.snapshot.member(each.viewer.player_id))
        }
        topics = [room.topic, *map(progress.topic, read.progress)]
        wait_s = min(self._renew_at - monotonic(), (read.next_snapshot - now_ms()) / 1000)
        return Drawing(unseated, topics, after(wait_s), dismissed=unseated)

    def hear(self, topic: str, payload: Any) -> None:
        if payload is None:
            self.redraw()
        elif self._presenter and topic == self._room.topic:
            self._presenter.react(*payload)
        elif self._presenter:
            self._presenter.note(payload[0], RacerProgress(*payload[1:]))
        self.push()

    def before_push(self) -> None:
        if self._read and self._read is not self._presenter:
            if self._presenter:
                self._read.carry_on_from(self._presenter)
            self._presenter = self._read
        if self._tick:
            self._tick.cancel()
        if presenter := self._presenter:
            presenter.move_to(now := now_ms())
            wait_s = min((presenter.next_change - now) / 1000, RENEW_EVERY_S)
            self._tick = asyncio.get_running_loop().call_later(wait_s, self.push)

    def moving_regions(self, watcher: Onlooker) -> Regions:
        return self._presenter.regions_for(watcher.viewer) if self._presenter else {}


def _seated(sockets: Iterable[Onlooker]) -> set[int]:
    viewers = (socket.viewer for socket in sockets)
    return {each.player_id for each in viewers if each.player_id and not each.is_screen}


def seat_to_keep(player: Player, page: str, arguments: dict[str, Any]) -> Seat | None:
    """In the room whose race the page shows, or one where they have just said they are ready."""
    now = timezone.now()
    seats = player.seats.filter(room__active_at__gt=now - LONGEST_IDLE, room__is_waiting=False)
    is_wanted = Q(is_ready=True, here_until__gt=now - rooms.PATIENCE) | Q(
        room__races__racers__game__player=player,
        room__races__racers__game__outcome="",
        room__races__starts_at__gt=now,
    )
    latest = seats.select_related("room").order_by("-here_until")
    seat = latest.filter(is_wanted).first()
    key = arguments.get("key") or arguments.get("code")
    if seat is None and (lookup := CALLING_PAGES[page]) and key:
        return latest.filter(**{lookup: key}).first()
    return seat


def call_context(seat: Seat) -> dict[str, object]:
    room = seat.room
    game = room.unfinished_games().filter(player=seat.player_id).first()
    waiting = room.seats.filter(is_ready=True, here_until__gt=timezone.now()).exclude(pk=seat.pk)
    rival = waiting.values_list("player", flat=True).first()
    return {
        "room": room,
        "seat": seat,
        "game": game,
        "has_begun": game and game.created_at <= timezone.now(),
        "rival": rival and names_in(room).of(rival),
    }


class CallSocket(LiveSocket):
    """Keeps the seat of a player who is looking at a replay or the like, but takes none."""

    async def opened(self) -> None:
        self._room: Room | None = None
        await super().opened()
        self.on_close.callback(self._let_go)

    def draw(self) -> Drawing:
        html, topics = "", []
        with suppress(rooms.NoRoom):
            room = rooms.find(self.route["code"])
            if self.player and (seat := room.seats.filter(player=self.player).first()):
                self._room, topics = room, [room.topic]
                rooms.renew(room, [self.player.pk])
                html = render_to_string("races/call_text.html", call_context(seat)).strip()
        return Drawing({self: {"race-call": html}}, topics, after(RENEW_EVERY_S))

    def _let_go(self) -> None:
        if self._room and self.player:
            spawn(_let_linger(self._room, self.player.pk))
