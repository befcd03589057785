"""Draws a room as regions of HTML, the same for a page and for a push. It is given no card."""

from functools import cache
from math import ceil

from django.template.loader import render_to_string

from game.engine.pyramid import PLACES, ROW_OF, ROWS
from players.forms import LEVELS
from races.display.fields import Entry, Round
from races.display.snapshots import Snapshot
from races.forms import RACE_LEVELS
from races.models import MOST_SEATS, TIME_LIMIT_MS
from races.play.progress import Progress
from realtime.pushes import Regions, fragment

COUNT_FROM = 3
RIVALS = [f"rival-{number}" for number in range(MOST_SEATS)]
_PARTS = ("summons", "heading", "results", "controls", "members", "finishers")


def regions(snapshot: Snapshot, viewer: int | None) -> Regions:
    """What changes only with the snapshot."""
    present = snapshot.present
    own = snapshot.round.entry_of(viewer) if snapshot.round else None
    context = {
        "snapshot": snapshot,
        "round": snapshot.round,
        "viewer": viewer,
        "me": next((member for member in snapshot.members if member.player_id == viewer), None),
        "host": present[0] if present else None,
        "own": own,
        "is_racing": own and not own.outcome,
        "is_alone": snapshot.is_alone,
        "is_deserted": snapshot.round and len(snapshot.members) + len(snapshot.computers) < 2,
        "level": LEVELS[snapshot.level],
        "levels": RACE_LEVELS,
    }
    return {
        f"room-{part}": render_to_string(f"races/room/{part}.html", context).strip()
        for part in _PARTS
    }


def moving_regions(
    race: Round | None, progress: list[Progress], now: int, viewer: int | None, language: str
) -> Regions:
    """What changes with every move, or with the clock. Cheap enough for the event loop."""
    drawn = dict.fromkeys([*RIVALS, "room-countdown", "room-clock"], "")
    if race is None:
        return drawn
    own = race.entry_of(viewer)
    is_racing = bool(own and not own.outcome)
    for region, entry, so_far in zip(RIVALS, race.entries, progress, strict=False):
        drawn[region] = _rival(entry, so_far, entry is own, is_racing, language)
    if now < race.starts_at:
        seconds = ceil((race.starts_at - now) / 1000)
        number = seconds if seconds <= COUNT_FROM else None
        drawn["room-countdown"] = fragment("races/room/countdown.html", language, number=number)
    minutes = ceil((TIME_LIMIT_MS - max(0, now - race.starts_at)) / 60_000)
    drawn["room-clock"] = fragment("races/room/clock.html", language, minutes=max(1, minutes))
    return drawn


def _rival(entry: Entry, progress: Progress, is_own: bool, is_racing: bool, language: str) -> str:
    context = {
        "entry": entry,
        "moves": progress.moves,
        "left": progress.left.bit_count(),
        "outline": _outline(progress.left),
        "is_own": is_own,
        # Someone who is still racing sees no table, so this stands for the finisher's row.
        "is_result": is_racing and entry.place,
    }
    return fragment("races/room/rival.html", language, **context)


@cache
def _outline(left: int) -> str:
    """An SVG path: a stroke for each card, in a box of 14 by 14."""
    return "".join(
        f"M{7 - ROW_OF[place] + 2 * (place - ROWS[ROW_OF[place]].start)} {2 * ROW_OF[place]}v2"
        for place in PLACES
        if left >> place & 1
    )
