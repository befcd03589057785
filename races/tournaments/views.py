"""A tournament's pages and downloads: the host's page, the result, its calendar file and CSV."""

import csv
import io
import re
from datetime import datetime, timedelta

import icalendar
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import formats, timezone
from django.utils.http import content_disposition_header
from django.utils.safestring import mark_safe
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from game.rendering.words import listed
from players.models import Player
from players.stale_forms import ITS_ADDRESS, NOTHING, Fact, Stale, about, repeated_while
from players.visitors import visitor_of
from races import rooms
from races.display import front, race_state
from races.display.race_state import Entry
from races.forms import TournamentForm
from races.models import Room, read_code
from races.names import names_in
from races.tournaments import hosting, live, running, table
from races.tournaments.models import CANCELLED, Tournament
from realtime import limits, links


def _is_unfinished(player: Player, code: str) -> bool:
    return player.hosted_tournaments.filter(room__code=code, finished_at=None).exists()


@require_POST
@repeated_while(_is_unfinished)
@about(NOTHING)
def create(request: HttpRequest) -> HttpResponse:
    return redirect(hosting.create(visitor_of(request).stored_player()).screen_url)


def _facts(request: HttpRequest, room: Room) -> list[Fact]:
    tournament = get_object_or_404(Tournament, room=room)
    return hosting.facts_of(tournament, request.POST.get("do"))


@require_http_methods(["GET", "HEAD", "POST"])
@front.with_room
@about(_facts)
def host(request: HttpRequest, room: Room) -> HttpResponse:
    tournament, player = get_object_or_404(Tournament, room=room), visitor_of(request).player
    if player is None or not tournament.is_hosted_by(player):
        raise rooms.NotHost
    sent = request.POST.dict() if request.method == "POST" else None
    # The page is one form, so that no button loses what has been typed.
    form = TournamentForm(sent, tournament, room.level)
    if sent and form.is_valid():
        has_saved = _save(request, room, player, form)
        try:
            if sent.get("do"):
                _perform(request, room, player, sent)
        except Stale as error:
            if not has_saved:
                raise
            messages.error(request, str(error))  # Its own page would say that nothing changed.
        return redirect("tournament_host", room.code)
    hosting.note_present(room, [player.pk])
    regions = live.host_regions(room, player.pk, form)
    context = {
        "room": room,
        "regions": regions,
        "fields": [(name, regions[name]) for name in form.base_fields],
        "edited": [*form.changed_data, *form.errors] if sent else [],
    }
    return render(request, "races/tournament/host.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@front.with_room
@about(ITS_ADDRESS)
def cancel(request: HttpRequest, room: Room) -> HttpResponse:
    tournament, player = get_object_or_404(Tournament, room=room), visitor_of(request).player
    if player is None or not tournament.is_hosted_by(player):
        raise rooms.NotHost
    hosting.require_unbegun(tournament)
    title = {"title": tournament.name or f"{tournament.title} {room.code}"}
    if request.method == "POST":
        hosting.cancel(room, player)
        messages.success(request, _("“%(title)s” is cancelled.") % title)
        return redirect(tournament)
    context = {
        "question": _("Cancel “%(title)s”?") % title,
        "consequence": _("Those who have joined are told. It can’t be undone."),
        "button": _("Yes, cancel it"),
        "back_url": reverse("tournament_host", args=[room.code]),
    }
    return render(request, "parts/confirm.html", context)


@require_safe
def calendar(request: HttpRequest, code: str) -> HttpResponse:
    cancelled = Tournament.objects.filter(CANCELLED, room__code=read_code(code) or "").first()
    if cancelled and cancelled.room and cancelled.former_start:
        return _calendar_of(request, cancelled.room)
    return front.with_room(_calendar_of)(request, code)


def _calendar_of(request: HttpRequest, room: Room) -> HttpResponse:
    tournament = get_object_or_404(Tournament, room=room)
    if (start := tournament.starts_at or tournament.former_start) is None:
        raise rooms.NoRoom(_("That tournament has no start time."))
    file = _ics(tournament, start, links.to(room.get_absolute_url(), request))
    return _download(tournament, file, "text/calendar", "ics")


@require_safe
def result(request: HttpRequest, key: str) -> HttpResponse:
    tournament, player = get_object_or_404(Tournament, key=key), visitor_of(request).player
    sheet = live.Result(tournament).html_for(player.pk if player else None)
    context = {"tournament": tournament, "sheet": mark_safe(sheet)}
    return render(request, "races/tournament/result.html", context)


@require_safe
def spreadsheet(_request: HttpRequest, key: str) -> HttpResponse:
    tournament = get_object_or_404(Tournament, key=key)
    return _download(tournament, _csv(tournament), "text/csv", "csv")


def _save(request: HttpRequest, room: Room, player: Player, form: TournamentForm) -> bool:
    changed = hosting.arrange(room, player, form.changes) if form.changes else []
    if changed:
        fields = listed(str(form[name].label) for name in changed)
        text = _("Saved for “%(title)s”: %(fields)s.")
        messages.success(request, text % {"title": room.tournament.title, "fields": fields})
    if form.too_late:
        text = _("Not saved, since it is too late to change: %(fields)s.")
        messages.error(request, text % {"fields": listed(form.too_late)})
    elif not (changed or form.data.get("do")):
        messages.info(request, _("No setting was changed."))
    return bool(changed)


def _perform(request: HttpRequest, room: Room, player: Player, sent: dict[str, str]) -> None:
    limits.ROOM_ACTIONS.spend()
    try:
        if receipt := hosting.perform(room, player, sent):
            messages.success(request, receipt)
    except rooms.Refused as error:
        messages.error(request, str(error))


def _download(tournament: Tournament, file: bytes, kind: str, extension: str) -> HttpResponse:
    name = f"{slugify(tournament.title, allow_unicode=True) or 'pyramidekabale'}.{extension}"
    headers = {
        "Content-Disposition": content_disposition_header(True, name),
        "X-Robots-Tag": "noindex",
    }
    return HttpResponse(file, content_type=f"{kind}; charset=utf-8", headers=headers)


# What a Danish or an English spreadsheet may take for something other than text.
_NOT_TEXT = re.compile(
    r"""
      [!-@]                                      # A formula, an error or a number.
    | (true|false|sand|falsk) $
    | ( [^\W\d_]{0,3} (?![^\W\d_])               # An amount, such as kr 5 or €5.
      | jan|feb|mar|apr|jun|jul|aug|sep|o[ck]t|nov|dec | \w+da[gy]
      ) .* \d                                    # A date.
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Quotes protect only the file's own separator. Split on the other, a name would begin a new cell.
_LOOK_ALIKES = {",": "\N{SINGLE LOW-9 QUOTATION MARK}", ";": "\N{GREEK QUESTION MARK}"}


def _ics(tournament: Tournament, start: datetime, link: str) -> bytes:
    length = (timedelta(minutes=tournament.minutes) + running.BREAK) * tournament.round_count
    warning = _("Only this computer can open the link.")
    event = icalendar.Event.new(
        uid=icalendar.vText(f"{tournament.key}@pyramidekabale"),
        sequence=tournament.revision,
        stamp=timezone.now(),
        summary=f"Pyramidekabale: {tournament.title}",
        description=f"{link}\n{warning}" if links.is_local(link) else link,
        url=link,
        start=start,
        end=start + length,
        status=icalendar.STATUS.CONFIRMED if tournament.starts_at else icalendar.STATUS.CANCELLED,
    )
    file = icalendar.Calendar.new(prodid="-//Pyramidekabale//Tournament//DA")
    file.add_component(event)
    return bytes(file.to_ical())


def _csv(tournament: Tournament) -> bytes:
    """As Excel reads CSV in the reader's language. It needs a byte order mark to assume UTF-8."""
    separator, other = (";", ",") if formats.get_format("DECIMAL_SEPARATOR") == "," else (",", ";")
    names, races = names_in(tournament), tournament.counted_races()
    rounds = [_by_racer(race_state.result_of(race, names).entries) for race in races]
    parts = _("points"), _("place"), _("seconds"), _("moves"), _("cards left")
    heads = [
        _("Round %(number)d: %(figure)s") % {"number": number, "figure": part}
        for number in range(1, len(rounds) + 1)
        for part in parts
    ]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerow([_("Place"), _("Player"), _("Points"), *heads])
    for line in table.of(tournament, names):
        name = (line.name or _("A deleted player")).replace(other, _LOOK_ALIKES[other])
        row: list[object] = [line.place, f"'{name}" if _NOT_TEXT.match(name) else name, line.points]
        for points, entries in zip(line.scores, rounds, strict=True):
            row += [points, *_figures(entries.get(line.player_id or line.computer))]
        writer.writerow(row)
    return text.getvalue().encode("utf-8-sig")


def _by_racer(entries: list[Entry]) -> dict[object, Entry]:
    """Of two games by one player, the better."""
    worst_first = sorted(entries, key=lambda entry: entry.points)
    return {entry.player_id or entry.computer: entry for entry in worst_first}


def _figures(entry: Entry | None) -> list[object]:
    if entry is None:
        return [None] * 4
    seconds = formats.number_format(f"{entry.ms / 1000:.3f}") if entry.has_cleared else None
    return [entry.place, seconds, entry.moves, entry.cards_left]
