"""The way back to a player's rooms from other pages: the list at /race/, and the call to race.

The call also keeps their seat while they look at a replay or the like.
"""

from contextlib import suppress
from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.template.loader import render_to_string
from django.utils import timezone

from game.models import Game
from players.models import Player
from players.sockets import LiveSocket
from races.display.live_room import RENEW_EVERY_S, let_linger
from races.lobby import rooms
from races.models import LONGEST_IDLE, TIME_LIMIT, Race, Room, Seat
from races.tournaments.models import Tournament
from realtime.live import Drawing, after
from realtime.tasks import spawn

LISTED = 3
REREAD_S = 10
# The pages that call back, by name. For one that shows a race: what its key or code is that of.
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


def rooms_of(player: Player) -> list[Room]:
    now = timezone.now()
    is_open = Q(is_quick=False, active_at__gt=now - LONGEST_IDLE) | Q(
        active_at__gt=now - TIME_LIMIT
    )
    racing = Game.objects.filter(racers__race__room=OuterRef("pk"), outcome="")
    seats, hosted = player.seats.values("room"), player.hosted_tournaments.values("room")
    own = Room.objects.filter(is_open, pk__in=seats.order_by().union(hosted))
    described = own.annotate(is_racing=Exists(racing), is_seated=Q(pk__in=seats))
    return list(described.select_related("tournament").order_by("-active_at")[:LISTED])


def latest_race(player: Player) -> Race | None:
    return Race.objects.filter(racers__game__player=player, racers__is_ghost=False).last()


def context(player: Player | None) -> dict[str, Any]:
    if player is None:
        return {"own_rooms": [], "latest_race": None}
    entered = Q(pk__in=player.entries.values("tournament")) | Q(
        pk__in=player.hosted_tournaments.all()
    )
    return {
        "own_rooms": rooms_of(player),
        "latest_race": latest_race(player),
        "latest_tournament": Tournament.objects.filter(entered, finished_at__isnull=False).last(),
    }


class OwnRoomsSocket(LiveSocket):
    def draw(self) -> Drawing:
        own = context(self.player)
        html = render_to_string("races/own_rooms.html", own)
        topics = [each.topic for each in (*own["own_rooms"], own["latest_race"]) if each]
        return Drawing({self: {"own-rooms": html}}, topics, after(REREAD_S))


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
    game: Game | None = room.unfinished_games().filter(player=seat.player_id).first()
    waiting = room.seats.filter(is_ready=True, here_until__gt=timezone.now()).exclude(pk=seat.pk)
    return {
        "room": room,
        "seat": seat,
        "game": game,
        "has_begun": game and game.created_at <= timezone.now(),
        "rival": waiting.select_related("player").first(),
    }


class CallSocket(LiveSocket):
    """Unlike the room's own socket, it takes no seat."""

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
            spawn(let_linger(self._room, self.player.pk))
