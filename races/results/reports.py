"""Reporting a name from a race's result, where it may be a nickname that no list knows."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from players.reports import receive, reported_name
from players.visitors import visitor_of
from races.models import Race


@require_POST
def report_name(request: HttpRequest, key: str) -> HttpResponse:
    race, name = get_object_or_404(Race, key=key), reported_name(request)
    racers = race.racers.select_related("game__player")
    players = [each.game.player for each in racers if each.shows_own_name and each.name == name]
    # Of two with the same name, the other is meant.
    players.sort(key=lambda player: player == visitor_of(request).player)
    receive(request, next(iter(players), None), name)
    return redirect(race)
