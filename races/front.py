"""The page at /race/, which is also where someone who is turned away is told why."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from players.visitors.visitor import visitor_of
from races.display import own_rooms
from races.forms import RoomForm
from races.lobby import rooms


def page(request: HttpRequest, status: int = 200, **context: object) -> HttpResponse:
    context = {"form": RoomForm()} | own_rooms.context(visitor_of(request).player) | context
    return render(request, "races/races.html", context, status=status)


def refused(request: HttpRequest, error: rooms.Refused, code: str) -> HttpResponse:
    finished = error.tournament if isinstance(error, rooms.Finished) else None
    return page(request, error.status, fault=str(error), code=code, finished=finished)
