"""Reporting a name from a race's result, where it may be a nickname that no list knows."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from players.models import Player
from players.naming.names import as_hidden
from players.reports.views import receive, reported_name
from players.visitors.visitor import visitor_of
from races.lobby import rooms
from races.models import Race, Racer


@require_POST
def report_name(request: HttpRequest, key: str) -> HttpResponse:
    race, name = get_object_or_404(Race, key=key), reported_name(request)
    racers = race.racers.select_related("game__player")
    players = [each.game.player for each in racers if each.shows_own_name and each.name == name]
    # Of two with the same name, the other is meant.
    players.sort(key=lambda player: player == visitor_of(request).player)
    receive(request, next(iter(players), None), name)
    return redirect(race)


def clear_hidden_nicknames(player: Player, **_signal: object) -> None:
    def is_hidden(nickname: str) -> bool:
        return as_hidden(nickname) in player.hidden_names

    racers = Racer.objects.filter(game__player=player)
    used = racers.exclude(nickname="").order_by().values_list("nickname", flat=True).distinct()
    racers.filter(nickname__in=list(filter(is_hidden, used))).update(nickname="")
    for entrant in player.entries.exclude(nickname=""):
        if is_hidden(entrant.nickname):
            player.entries.filter(pk=entrant.pk).update(nickname="")
    for seat in player.seats.exclude(nickname="").select_related("room"):
        if is_hidden(seat.nickname):
            player.seats.filter(pk=seat.pk).update(nickname="")
            rooms.announce(seat.room)
