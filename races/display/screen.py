"""Draws any room for a projector. Like a player's page, it is given no card."""

from races.display import rendering
from races.display.moments import Moment
from races.display.snapshots import Snapshot
from races.models import Phase
from races.tournaments.models import MOST_ENTRANTS
from races.tournaments.table import TableRow
from realtime.pushes import Regions, fragment

# A region each, so that a move sends one racer.
RACERS = [f"racer-{number}" for number in range(MOST_ENTRANTS)]
LEADERS = 8
LARGE_LINES = 8


def regions(snapshot: Snapshot, viewer: int | None, language: str) -> Regions:
    stage, phase = snapshot.stage, snapshot.phase

    def part(name: str, **context: object) -> str:
        return fragment(f"races/screen/{name}.html", language, stage=stage, phase=phase, **context)

    main = ""
    if phase is Phase.GATHERING:
        # An ordinary room races without those who are away, as its host is who has come here.
        members = snapshot.members if stage else snapshot.present
        people = tuple((member.name, member.is_here) for member in members)
        computers, count = tuple(snapshot.computers), len(members) + len(snapshot.computers)
        main = part("gathering", people=people, computers=computers, count=count)
    elif phase is not Phase.RACING:
        table = snapshot.table
        climber = _climber(table) if phase is Phase.BETWEEN else None
        main = part("table", top=table[:LARGE_LINES], rest=table[LARGE_LINES:], climber=climber)
    return {
        "screen-heading": part("heading"),
        "screen-main": main,
        "screen-controls": part("controls", **snapshot.powers_of(viewer)),
    }


def moving_regions(moment: Moment, viewer: int | None, language: str) -> Regions:
    drawn = dict.fromkeys(RACERS, "")
    for region, runner in zip(RACERS, moment.runners, strict=False):
        drawn[region] = fragment("races/screen/racer.html", language, runner=runner)
    leaders = tuple(
        (place, each.entry, each.cards_left) for place, each in moment.leaders[:LEADERS]
    )
    return drawn | {
        "screen-leaders": fragment("races/screen/leaders.html", language, leaders=leaders),
        "screen-clock": rendering.timer(moment, language),
        "room-countdown": rendering.countdown(moment, language),
    }


def _climber(table: tuple[TableRow, ...]) -> TableRow | None:
    climbers = (line for line in table if line.climb > 0 and line.name)
    return max(climbers, key=lambda line: line.climb, default=None)
