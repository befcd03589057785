"""A race's result and replays, for whoever has its link. They outlast its room."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from game.review import recordings, replays
from players.models import Player
from players.reports import receive, reported_name
from players.sockets import LiveSocket
from players.stale_forms import ITS_ADDRESS, about
from players.visitors import visitor_of
from races import rooms
from races.display import race_state
from races.models import Race
from races.names import A_PLAYER, names_in
from realtime.live import Drawing, after

REREAD_S, REREAD_WHEN_OVER_S = 4, 60


def _context(race: Race, player: Player | None) -> dict[str, object]:
    result = race_state.result_of(race, names_in(race))
    return {
        "race": race,
        "round": result,
        "own": result.entry_of(player.pk if player else None),
        "room": rooms.to_return_to(race.room, player),
    }


class ResultSocket(LiveSocket):
    def draw(self) -> Drawing:
        if (race := Race.objects.filter(key=self.route["key"]).first()) is None:
            return Drawing(dismissed=[self])
        html = render_to_string("races/standing.html", _context(race, self.player))
        topics = [race.topic, race.room.topic] if race.room else [race.topic]
        until = after(REREAD_WHEN_OVER_S if race.is_over else REREAD_S)
        return Drawing({self: {"race-result": html}}, topics, until)


@require_safe
def result(request: HttpRequest, key: str) -> HttpResponse:
    race = get_object_or_404(Race, key=key)
    return render(request, "races/result.html", _context(race, visitor_of(request).player))


@require_safe
def replay(request: HttpRequest, key: str, number: int) -> HttpResponse:
    race = get_object_or_404(Race, key=key, is_over=True)
    racers = (
        race.ranked_racers().filter(game__player__is_active=True).select_related("game__player")
    )
    racer = get_object_or_404(racers, pk=number)
    name = names_in(race).of_racer(racer)
    return _replay(request, race, name, recordings.recording_of(racer.game))


@require_safe
def computer_replay(request: HttpRequest, key: str, number: int) -> HttpResponse:
    race = get_object_or_404(Race, key=key, is_over=True)
    racer = get_object_or_404(race.computers, number=number)
    recording = recordings.recording_of_computer(race.deal, tuple(racer.actions()))
    return _replay(request, race, racer.computer.name, recording)


def _replay(
    request: HttpRequest, race: Race, name: str, recording: recordings.Recording
) -> HttpResponse:
    back = rooms.to_return_to(race.room, visitor_of(request).player) or race
    framing = replays.Framing(_("%(name)s’s game") % {"name": name}, back.get_absolute_url())
    return replays.page(request, recording, framing)


@require_POST
@about(ITS_ADDRESS)
def report_name(request: HttpRequest, key: str) -> HttpResponse:
    race, name = get_object_or_404(Race, key=key), reported_name(request)
    racers, names = race.racers.select_related("game__player"), names_in(race)
    players = [each.game.player for each in racers if names.of_racer(each) == name != A_PLAYER]
    # Of two with the same name, the other is meant.
    players.sort(key=lambda player: player == visitor_of(request).player)
    receive(request, next(iter(players), None), name)
    return redirect(race)
