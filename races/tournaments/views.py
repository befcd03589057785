"""Making a tournament, its host's page, and its lasting result."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from game.computers.roster import COMPUTERS
from players.models import Player
from players.visitors import visitor_of
from races import front
from races.display import race_state
from races.lobby import rooms
from races.models import Room
from races.tournaments import actions, entrants, files, hosting, table
from races.tournaments.forms import TournamentForm
from races.tournaments.models import Tournament, tournament_in
from realtime import limits, links

_RECEIPTS = {
    "end": gettext_lazy("The round is over."),
    "finish": gettext_lazy("There will be no more rounds."),
    "lock": gettext_lazy("The door is locked. Those who are in can still come back."),
    "unlock": gettext_lazy("The door is open."),
    "add": gettext_lazy("The computer plays from the next round."),
    "drop": gettext_lazy("The computer plays no more rounds."),
    "hide": gettext_lazy("The name is hidden, and a made-up one stands in its place."),
    "remove": gettext_lazy("The player has been removed, and their name is hidden."),
    "readmit": gettext_lazy("The player can come back, with their points."),
    "appoint": gettext_lazy("That player is now a host too."),
}


@require_POST
def create(request: HttpRequest) -> HttpResponse:
    room = hosting.create(visitor_of(request).stored_player()).room
    assert room
    return redirect(room.screen_url)


@require_http_methods(["GET", "HEAD", "POST"])
@front.with_room
def host(request: HttpRequest, room: Room) -> HttpResponse:
    tournament, player = _tournament_or_404(room), visitor_of(request).player
    if player is None or not tournament.is_hosted_by(player):
        raise rooms.NotHost
    sent = request.POST.dict() if request.method == "POST" else None
    # The page is one form, so that no button loses what has been typed.
    form = TournamentForm(sent, tournament, room.level)
    if sent and form.is_valid():
        if form.changes or "do" not in sent:
            hosting.arrange(room, player, form.changes)
            messages.success(request, _("The tournament’s settings are saved."))
        if sent.get("do"):
            _perform(request, room, player, sent)
        return redirect("tournament_host", room.code)
    hosting.note_present(room, [player.pk])
    context = {
        "room": room,
        "tournament": tournament,
        "form": form,
        "people": entrants.people_in(room),
        "computers": COMPUTERS.values(),
        "is_seated": room.seats.filter(player=player).exists(),
    }
    return render(request, "races/tournament/host.html", context)


@require_safe
@front.with_room
def calendar(request: HttpRequest, room: Room) -> HttpResponse:
    tournament = _tournament_or_404(room)
    if tournament.starts_at is None:
        raise rooms.NoRoom(_("That tournament has no start time."))
    file = files.calendar(tournament, links.to(room.get_absolute_url(), request))
    return _download(tournament, file, "text/calendar", "ics")


@require_safe
def result(request: HttpRequest, key: str) -> HttpResponse:
    tournament, player = get_object_or_404(Tournament, key=key), visitor_of(request).player
    lines, room = table.of(tournament), tournament.room
    is_open = room is not None and not room.has_expired
    context = {
        "tournament": tournament,
        "lines": lines,
        "own_line": next((line for line in lines if player and line.player_id == player.pk), None),
        "rounds": [race_state.result_of(race) for race in tournament.counted_races()],
        # Only for those who are in it, since the room's address is its invitation.
        "is_seated": room and is_open and player and room.seats.filter(player=player).exists(),
        "is_host": is_open and tournament.is_hosted_by(player),
    }
    return render(request, "races/tournament/result.html", context)


@require_safe
def spreadsheet(_request: HttpRequest, key: str) -> HttpResponse:
    tournament = get_object_or_404(Tournament, key=key)
    return _download(tournament, files.spreadsheet(tournament), "text/csv", "csv")


def _tournament_or_404(room: Room) -> Tournament:
    if (tournament := tournament_in(room)) is None:
        raise Http404
    return tournament


def _perform(request: HttpRequest, room: Room, player: Player, sent: dict[str, str]) -> None:
    limits.ROOM_ACTIONS.spend()
    word = sent["do"]
    try:
        actions.perform(room, player, word, number=actions.round_in(sent))
    except rooms.Refused as error:
        messages.error(request, str(error))
    else:
        if receipt := _RECEIPTS.get(word.partition("-")[0]):
            messages.success(request, receipt)


def _download(tournament: Tournament, file: bytes, kind: str, extension: str) -> HttpResponse:
    name = f"{slugify(tournament.title, allow_unicode=True) or 'pyramidekabale'}.{extension}"
    headers = {
        "Content-Disposition": content_disposition_header(True, name),
        "X-Robots-Tag": "noindex",
    }
    return HttpResponse(file, content_type=f"{kind}; charset=utf-8", headers=headers)
