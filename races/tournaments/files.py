"""A tournament's invitation for a calendar, and its result for a spreadsheet."""

import csv
import io
from datetime import timedelta

import icalendar
from django.utils import timezone
from django.utils.translation import gettext as _

from races.display import fields
from races.display.fields import Entry
from races.tournaments import running, table
from races.tournaments.models import Tournament

_FORMULA_SIGNS = ("=", "+", "-", "@")


def calendar(tournament: Tournament, link: str) -> bytes:
    assert tournament.starts_at
    length = (timedelta(minutes=tournament.minutes) + running.BREAK) * tournament.round_count
    event = icalendar.Event.new(
        uid=icalendar.vText(f"{link}#tournament"),
        stamp=timezone.now(),
        summary=f"Pyramidekabale: {tournament.title}",
        description=link,
        url=link,
        start=tournament.starts_at,
        end=tournament.starts_at + length,
    )
    file = icalendar.Calendar.new(prodid="-//Pyramidekabale//Tournament//DA")
    file.add_component(event)
    return bytes(file.to_ical())


def spreadsheet(tournament: Tournament) -> bytes:
    """As Danish Excel reads CSV: UTF-8 only after a byte order mark, semicolons, decimal commas."""
    races = tournament.races.filter(round_number__lte=tournament.rounds_counted).order_by("pk")
    rounds = [_by_racer(fields.result_of(race).entries) for race in races]
    parts = _("points"), _("place"), _("seconds"), _("moves"), _("cards left")
    heads = [
        _("Round %(number)d: %(figure)s") % {"number": number, "figure": part}
        for number in range(1, len(rounds) + 1)
        for part in parts
    ]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";")
    writer.writerow([_("Place"), _("Player"), _("Points"), *heads])
    for line in table.of(tournament):
        row: list[object] = [line.place, _as_text(line.name or _("A deleted player")), line.points]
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
    seconds = f"{entry.ms / 1000:.3f}".replace(".", ",") if entry.has_cleared else None
    return [entry.place, seconds, entry.moves, entry.cards_left]


def _as_text(name: str) -> str:
    return f"'{name}" if name.startswith(_FORMULA_SIGNS) else name
