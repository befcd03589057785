"""A finished race, for whoever has its link. It outlasts its room."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from game.review import replays
from players.visitors.visitor import visitor_of
from races.display import snapshots
from races.lobby import rooms
from races.models import Race


@require_safe
def result(request: HttpRequest, key: str) -> HttpResponse:
    race, player = get_object_or_404(Race, key=key, is_over=True), visitor_of(request).player
    finished = snapshots.result_of(race)
    context = {
        "race": race,
        "round": finished,
        "own": finished.entry_of(player.pk if player else None),
        "room": rooms.to_return_to(race, player),
    }
    return render(request, "races/result.html", context)


@require_safe
def replay(request: HttpRequest, key: str, number: int) -> HttpResponse:
    race = get_object_or_404(Race, key=key, is_over=True)
    racer = get_object_or_404(race.racers.select_related("game__player"), pk=number)
    back = rooms.to_return_to(race, visitor_of(request).player) or race
    framing = replays.Framing(_("%(name)s’s game") % {"name": racer.name}, back.get_absolute_url())
    return replays.page(request, replays.recording_of(racer.game), framing)
