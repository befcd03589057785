"""Draws a tournament for one player. Its size is the same for four players as for a hundred."""

from collections.abc import Sequence
from typing import TypeVar

from races.display import rendering
from races.display.moments import Moment
from races.display.snapshots import Snapshot
from races.models import Phase
from realtime.pushes import Regions, fragment

Row = TypeVar("Row")

RIVALS = rendering.RIVALS[:3]
TOP_LINES = 5


def regions(snapshot: Snapshot, viewer: int | None, language: str) -> Regions:
    stage, phase, race, table = snapshot.stage, snapshot.phase, snapshot.round, snapshot.table
    assert stage
    own = race.entry_of(viewer) if race else None
    me = next((member for member in snapshot.members if member.player_id == viewer), None)
    index = next((i for i, line in enumerate(table) if viewer and line.player_id == viewer), None)
    own_line = None if index is None else table[index]
    # While a round is on, only the rivals move.
    near = {*range(TOP_LINES), *_around(range(len(table)), index)}
    shown = () if phase is Phase.RACING else near

    def part(name: str, /, **context: object) -> str:
        context |= {"stage": stage, "phase": phase}
        return fragment(f"races/tournament/{name}.html", language, **context)

    return {
        "room-summons": fragment("races/room/summons.html", language, own=own),
        "room-heading": part("heading", own=own, own_line=own_line),
        "room-controls": part("controls", **snapshot.powers_of(viewer)),
        "room-hosting": part(
            "host_link", is_shown=viewer in stage.hosts and own and not own.outcome
        ),
        "room-results": part(
            "standing",
            lines=tuple(line for i, line in enumerate(table) if i in shown),
            own_line=own_line,
            own=own if race and race.is_over else None,
        ),
        "room-members": part("own_seat", name=me and me.name, points=own_line and own_line.points),
    }


def moving_regions(moment: Moment, viewer: int | None, language: str) -> Regions:
    snapshot, leaders = moment.snapshot, moment.leaders
    own = moment.race.entry_of(viewer) if moment.race else None
    index = next((i for i, (_, runner) in enumerate(leaders) if runner.entry is own), None)
    drawn = dict.fromkeys([*RIVALS, "room-place"], "")
    for region, (_, runner) in zip(RIVALS, _around(leaders, index), strict=False):
        drawn[region] = rendering.rival(runner, own, language)
    if index is not None:
        place = {"place": leaders[index][0], "field": len(leaders)}
        drawn["room-place"] = fragment("races/tournament/place.html", language, **place)
    is_racing = own and not own.outcome  # The board has a clock of its own.
    return drawn | {
        "room-countdown": rendering.countdown(moment, language) if own else "",
        "room-clock": "" if is_racing else rendering.timer(moment, language),
        "room-count": fragment(
            "races/tournament/count.html",
            language,
            count=None if moment.race or snapshot.table else snapshot.field_size,
        ),
    }


def _around(rows: Sequence[Row], index: int | None) -> Sequence[Row]:
    """That row and its two nearest, or else the first three."""
    first = max(0, min((index or 0) - 1, len(rows) - len(RIVALS)))
    return rows[first : first + len(RIVALS)]
