"""A race's result and replays, for whoever has its link. They outlast its room."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from game.review import recordings, replays
from players.visitors import visitor_of
from races.lobby import rooms
from races.models import Race
from races.results import live


@require_safe
def result(request: HttpRequest, key: str) -> HttpResponse:
    race = get_object_or_404(Race, key=key)
    return render(request, "races/result.html", live.context(race, visitor_of(request).player))


@require_safe
def replay(request: HttpRequest, key: str, number: int) -> HttpResponse:
    race = get_object_or_404(Race, key=key, is_over=True)
    racers = race.racers.filter(game__player__is_active=True).select_related("game__player")
    racer = get_object_or_404(racers, pk=number)
    return _replay(request, race, racer.name, recordings.recording_of(racer.game))


@require_safe
def computer_replay(request: HttpRequest, key: str, number: int) -> HttpResponse:
    race = get_object_or_404(Race, key=key, is_over=True)
    racer = get_object_or_404(race.computers, number=number)
    recording = recordings.recording_of_computer(race.deal, tuple(racer.actions()))
    return _replay(request, race, racer.computer.name, recording)


def _replay(
    request: HttpRequest, race: Race, name: str, recording: recordings.Recording
) -> HttpResponse:
    back = rooms.to_return_to(race, visitor_of(request).player) or race
    framing = replays.Framing(_("%(name)s’s game") % {"name": name}, back.get_absolute_url())
    return replays.page(request, recording, framing)
