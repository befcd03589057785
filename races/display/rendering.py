"""Draws a room as regions of HTML, the same for a page and for a push. It is given no card."""

from math import ceil

from django.template.loader import render_to_string
from django.utils import translation

from players.forms import LEVELS
from races.display.fields import Entry
from races.display.moments import Moment, Runner
from races.display.snapshots import Snapshot
from races.forms import RACE_LEVELS
from races.models import MOST_SEATS
from realtime.pushes import Regions, fragment

COUNT_FROM = 3
_DAY_S = 86_400
RIVALS = [f"rival-{number}" for number in range(MOST_SEATS)]
_PARTS = ("summons", "heading", "results", "controls", "members", "finishers")


def regions(snapshot: Snapshot, viewer: int | None, language: str) -> Regions:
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
    with translation.override(language):
        return {
            f"room-{part}": render_to_string(f"races/room/{part}.html", context).strip()
            for part in _PARTS
        }


def moving_regions(moment: Moment, viewer: int | None, language: str) -> Regions:
    """What changes with every move, or with the clock. Cheap enough for the event loop."""
    drawn = dict.fromkeys([*RIVALS, "room-clock"], "") | {
        "room-reactions": fragment("races/room/reactions.html", language, shown=moment.reactions),
        "room-countdown": countdown(moment, language),
    }
    if race := moment.race:
        own = race.entry_of(viewer)
        for region, runner in zip(RIVALS, moment.runners, strict=False):
            drawn[region] = rival(runner, own, language)
        minutes = ceil((race.limit_ms - max(0, moment.now - race.starts_at)) / 60_000)
        drawn["room-clock"] = fragment("races/room/clock.html", language, minutes=max(1, minutes))
    return drawn


def countdown(moment: Moment, language: str) -> str:
    if moment.race is None or moment.now >= moment.race.starts_at:
        return ""
    seconds = moment.seconds_left or 0
    number = seconds if seconds <= COUNT_FROM else None
    return fragment("races/room/countdown.html", language, number=number)


def timer(moment: Moment, language: str) -> str:
    """The time left of a round, or until the next one."""
    if (seconds := moment.seconds_left) is None:
        return ""
    race, days = moment.race, seconds // _DAY_S
    if race and moment.now < race.starts_at:
        seconds = race.limit_ms // 1000
    shown = {"days": days} if days > 1 else {"ms": seconds * 1000}
    shown |= {"is_racing": race is not None, "is_break": moment.snapshot.round is not None}
    return fragment("races/room/timer.html", language, **shown)


def rival(runner: Runner, own: Entry | None, language: str) -> str:
    context = {
        "entry": runner.entry,
        "moves": runner.progress.moves,
        "left": runner.cards_left,
        "outline": runner.outline,
        "is_own": runner.entry is own,
        # Someone who is still racing sees no table, so this stands for the finisher's row.
        "is_result": bool(own and not own.outcome and runner.entry.place),
    }
    return fragment("races/room/rival.html", language, **context)
