"""A tournament's invitation for a calendar, and its result for a spreadsheet."""

import csv
import io
import re
from datetime import timedelta

import icalendar
from django.utils import formats, timezone
from django.utils.translation import gettext as _

from races.display import race_state
from races.display.race_state import Entry
from races.tournaments import running, table
from races.tournaments.models import Tournament
from realtime import links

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


def calendar(tournament: Tournament, link: str) -> bytes:
    assert tournament.starts_at
    length = (timedelta(minutes=tournament.minutes) + running.BREAK) * tournament.round_count
    warning = _("Only this computer can open the link.")
    event = icalendar.Event.new(
        uid=icalendar.vText(f"{link}#tournament"),
        stamp=timezone.now(),
        summary=f"Pyramidekabale: {tournament.title}",
        description=f"{link}\n{warning}" if links.is_local(link) else link,
        url=link,
        start=tournament.starts_at,
        end=tournament.starts_at + length,
    )
    file = icalendar.Calendar.new(prodid="-//Pyramidekabale//Tournament//DA")
    file.add_component(event)
    return bytes(file.to_ical())


def spreadsheet(tournament: Tournament) -> bytes:
    """As Excel reads CSV in the reader's language. It needs a byte order mark to assume UTF-8."""
    separator, other = (";", ",") if formats.get_format("DECIMAL_SEPARATOR") == "," else (",", ";")
    rounds = [_by_racer(race_state.result_of(race).entries) for race in tournament.counted_races()]
    parts = _("points"), _("place"), _("seconds"), _("moves"), _("cards left")
    heads = [
        _("Round %(number)d: %(figure)s") % {"number": number, "figure": part}
        for number in range(1, len(rounds) + 1)
        for part in parts
    ]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerow([_("Place"), _("Player"), _("Points"), *heads])
    for line in table.of(tournament):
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
