"""The page at /race/, which lists a player's rooms and shows why a room turned them away."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils import timezone

from game.models import Game
from players.models import Player
from players.sockets import LiveSocket
from players.visitors import visitor_of
from races import rooms
from races.models import LONGEST_IDLE, TIME_LIMIT, Race, Room
from races.tournaments.models import CANCELLED, PLAYED_OUT, Tournament
from realtime.live import Drawing, after

LISTED = 3
PLANNED_LISTED = 20
REREAD_S = 10


def _rooms_of(player: Player) -> list[Room]:
    """The latest in use, and then the planned tournaments, soonest first."""
    now = timezone.now()
    is_open = Q(is_quick=False, active_at__gt=now - LONGEST_IDLE)
    is_open |= Q(active_at__gt=now - TIME_LIMIT)
    racing = Game.objects.filter(racers__race__room=OuterRef("pk"), outcome="")
    seats, hosted = player.seats.values("room"), player.hosted_tournaments.values("room")
    own = Room.objects.filter(is_open, pk__in=seats.order_by().union(hosted))
    described = own.annotate(is_racing=Exists(racing), is_seated=Q(pk__in=seats))
    # Whoever had joined a cancelled one is shown that it is.
    listed = described.exclude(tournament__in=player.hosted_tournaments.filter(CANCELLED))
    listed = listed.exclude(tournament__finished_at__isnull=False, tournament__rounds_begun__gt=0)
    listed = listed.select_related("tournament")
    in_use = listed.filter(active_at__lte=now).order_by("-active_at")[:LISTED]
    return [*in_use, *listed.filter(active_at__gt=now).order_by("active_at")[:PLANNED_LISTED]]


def _own_rooms(player: Player | None) -> dict[str, Any]:
    if player is None:
        return {"own_rooms": [], "latest_race": None}
    entered = Q(pk__in=player.entries.values("tournament"))
    entered |= Q(pk__in=player.hosted_tournaments.all())
    return {
        "own_rooms": _rooms_of(player),
        "latest_race": Race.objects.filter(
            racers__game__player=player, racers__is_ghost=False
        ).last(),
        "latest_tournament": Tournament.objects.filter(entered, PLAYED_OUT).last(),
    }


class OwnRoomsSocket(LiveSocket):
    def draw(self) -> Drawing:
        own = _own_rooms(self.player)
        html = render_to_string("races/own_rooms.html", own)
        topics = [each.topic for each in (*own["own_rooms"], own["latest_race"]) if each]
        return Drawing({self: {"own-rooms": html}}, topics, after(REREAD_S))


def page(request: HttpRequest, status: int = 200, **context: object) -> HttpResponse:
    context = _own_rooms(visitor_of(request).player) | context
    return render(request, "races/races.html", context, status=status)


def with_room(view: Callable[[HttpRequest, Room], HttpResponse]) -> Callable[..., HttpResponse]:
    """Finds the room for a view that is called with its code, and shows any refusal."""

    @wraps(view)
    def by_code(request: HttpRequest, code: str) -> HttpResponse:
        try:
            return view(request, rooms.find(code))
        except rooms.Cancelled as error:
            return redirect(error.tournament)
        except rooms.Refused as error:
            finished = error.tournament if isinstance(error, rooms.Finished) else None
            return page(request, error.status, fault=str(error), code=code, finished=finished)

    return by_code
