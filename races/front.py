"""The page at /race/, which is also where someone who is turned away is told why."""

from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from players.visitors import visitor_of
from races.display import own_rooms
from races.forms import RoomForm
from races.lobby import rooms
from races.models import Room


def page(request: HttpRequest, status: int = 200, **context: object) -> HttpResponse:
    context = {"form": RoomForm()} | own_rooms.context(visitor_of(request).player) | context
    return render(request, "races/races.html", context, status=status)


def with_room(view: Callable[[HttpRequest, Room], HttpResponse]) -> Callable[..., HttpResponse]:
    """Finds the room for a view that is called with its code, and shows any refusal."""

    @wraps(view)
    def by_code(request: HttpRequest, code: str) -> HttpResponse:
        try:
            return view(request, rooms.find(code))
        except rooms.Refused as error:
            finished = error.tournament if isinstance(error, rooms.Finished) else None
            return page(request, error.status, fault=str(error), code=code, finished=finished)

    return by_code
