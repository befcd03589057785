"""Draws a room as regions of HTML, the same for a page and for a push. It is given no card.

There are three layouts: an ordinary room, a tournament on a player's phone, and a shared screen.
"""

from collections.abc import Sequence
from math import ceil, inf
from typing import NamedTuple, Self, TypeVar

from django.template.loader import render_to_string
from django.utils import translation

from players.preferences import LEVELS
from races.display import room_state
from races.display.race_state import Entry
from races.display.room_state import Moment, Runner, Snapshot
from races.forms import RACE_LEVELS, REACTIONS
from races.models import MOST_SEATS, Phase, Room
from races.play.progress import RacerProgress
from races.tournaments.models import MOST_ENTRANTS
from realtime.live import Regions, fragment
from storage.clock import now_ms

COUNT_FROM = 3
REACTION_MS = 5000
_DAY_S = 86_400
RIVALS = [f"rival-{number}" for number in range(MOST_SEATS)]
_PARTS = ("summons", "heading", "results", "controls", "members", "finishers")
PHONE_RIVALS = RIVALS[:3]
TOP_LINES = 5
# A region each, so that a move sends one racer.
RACERS = [f"racer-{number}" for number in range(MOST_ENTRANTS)]
LEADERS = 8
LARGE_LINES = 8

Row = TypeVar("Row")


class Viewer(NamedTuple):
    player_id: int | None
    language: str
    is_screen: bool = False


class Presenter:
    """A snapshot as drawn, and what moves until the next: racers, the countdown and reactions."""

    def __init__(self, room: Room, audience: set[Viewer], earlier: Self | None = None) -> None:
        """Queries the database, and draws whatever the earlier presenter hadn't."""
        self._taken_at = now_ms()
        self.snapshot, playbacks = room_state.take(room, earlier.progress if earlier else {})
        self._race = race = self.snapshot.under_way
        racers = list(zip(race.entries if race else (), playbacks, strict=True))
        self.progress: dict[int, RacerProgress] = {
            entry.game_id: each.last for entry, each in racers if entry.player_id
        }
        # Ghosts and computers.
        self._played_back = {entry: each for entry, each in racers if not entry.player_id}
        self._reactions: dict[int, tuple[int, str]] = {}  # Until when, and which, by player.
        self._moment = self._moment_at(self._taken_at)
        # A tournament's phones move once a second, however many play.
        self._beat = self._moment
        self._drawn_on_beat: dict[Viewer, Regions] = {}
        known = earlier.drawn if earlier and earlier.snapshot == self.snapshot else {}
        self.drawn: dict[Viewer, Regions] = {
            viewer: known.get(viewer) or self._draw(viewer) for viewer in audience
        }

    def carry_on_from(self, earlier: Self) -> None:
        """Keeps what was heard while the database was being read."""
        self._reactions = earlier._reactions
        self._beat, self._drawn_on_beat = earlier._beat, earlier._drawn_on_beat
        for game_id, progress in earlier.progress.items():
            self.note(game_id, progress)

    def note(self, game_id: int, progress: RacerProgress) -> None:
        if game_id in self.progress:
            self.progress[game_id] = max(progress, self.progress[game_id])

    def react(self, player_id: int, reaction: str) -> None:
        self._reactions[player_id] = (now_ms() + REACTION_MS, REACTIONS[reaction][0])

    def move_to(self, now: int) -> None:
        self._reactions = {who: shown for who, shown in self._reactions.items() if shown[0] > now}
        self._moment = self._moment_at(now)
        is_on_beat = self._beat.now <= now < self._beat.next_second
        if not is_on_beat or self._moment.counts_to != self._beat.counts_to:
            self._beat, self._drawn_on_beat = self._moment, {}

    def regions_for(self, viewer: Viewer) -> Regions:
        """Runs on the event loop. Returns nothing for a viewer who came after the snapshot."""
        if (drawn := self.drawn.get(viewer)) is None:
            return {}
        if viewer.is_screen:
            return drawn | _screen_moving(self._moment, viewer.language)
        if not self.snapshot.stage:
            return drawn | _room_moving(self._moment, viewer.player_id, viewer.language)
        if viewer not in self._drawn_on_beat:
            self._drawn_on_beat[viewer] = _phone_moving(
                self._beat, viewer.player_id, viewer.language
            )
        return drawn | self._drawn_on_beat[viewer]

    @property
    def next_change(self) -> float:
        """When the regions will differ although nobody has done anything."""
        changes: list[float] = [until for until, _ in self._reactions.values()]
        if self._race or self.snapshot.stage:
            changes.append(self._moment.next_second)
        if race := self._race:
            elapsed = self._moment.now - race.starts_at
            changes += (race.starts_at + p.next_step(elapsed) for p in self._played_back.values())
        return min(changes, default=inf)

    @property
    def next_snapshot(self) -> float:
        """When a ghost or a computer finishes, which is the one change that nobody announces."""
        start = self._race.starts_at if self._race else 0
        ends = (start + each.times[-1] for each in self._played_back.values() if each.times)
        return min((end for end in ends if end > self._taken_at), default=inf)

    def _draw(self, viewer: Viewer) -> Regions:
        """The regions that change only with the snapshot."""
        layout = _screen if viewer.is_screen else _phone if self.snapshot.stage else _room
        return layout(self.snapshot, viewer.player_id, viewer.language)

    def _moment_at(self, now: int) -> Moment:
        runners = []
        if race := self._race:
            live, elapsed = self.progress, now - race.starts_at
            runners = [
                Runner(e, live[e.game_id] if e.player_id else self._played_back[e].at(elapsed))
                for e in race.entries
            ]
        reactions = tuple(
            (member.name, self._reactions[member.player_id][1])
            for member in self.snapshot.members
            if member.player_id in self._reactions
        )
        return Moment(self.snapshot, now, runners, reactions)


def _room(snapshot: Snapshot, viewer: int | None, language: str) -> Regions:
    own = snapshot.round.entry_of(viewer) if snapshot.round else None
    context = {
        "snapshot": snapshot,
        "round": snapshot.round,
        "me": snapshot.member(viewer),
        "host": next(iter(snapshot.present), None),
        "own": own,
        "is_deserted": snapshot.round and snapshot.field_size < 2,
        "level": LEVELS[snapshot.level],
        "levels": RACE_LEVELS,
    }
    with translation.override(language):
        return {"room-podium": _podium(snapshot, language)} | {
            f"room-{part}": render_to_string(f"races/room/{part}.html", context).strip()
            for part in _PARTS
        }


def _podium(snapshot: Snapshot, language: str) -> str:
    shown = {"podium": snapshot.podium, "is_final": snapshot.stage is not None}
    return fragment("races/podium.html", language, **shown)


def _room_moving(moment: Moment, viewer: int | None, language: str) -> Regions:
    drawn = dict.fromkeys([*RIVALS, "room-clock"], "") | {
        "room-reactions": fragment(
            "races/room/snippets.html#reactions", language, shown=moment.reactions
        ),
        "room-countdown": _countdown(moment, language),
    }
    if race := moment.race:
        own = race.entry_of(viewer)
        for region, runner in zip(RIVALS, moment.runners, strict=False):
            drawn[region] = _rival(runner, own, language)
        minutes = ceil((race.limit_ms - max(0, moment.now - race.starts_at)) / 60_000)
        drawn["room-clock"] = fragment(
            "races/room/snippets.html#clock", language, minutes=max(1, minutes)
        )
    return drawn


def _countdown(moment: Moment, language: str) -> str:
    if moment.race is None or moment.now >= moment.race.starts_at:
        return ""
    seconds = moment.seconds_left or 0
    number = seconds if seconds <= COUNT_FROM else None
    return fragment("races/room/snippets.html#countdown", language, number=number)


def _timer(moment: Moment, language: str) -> str:
    """The time left of a round, or until the next one."""
    if (seconds := moment.seconds_left) is None:
        return ""
    race, days = moment.race, seconds // _DAY_S
    if race and moment.now < race.starts_at:
        seconds = race.limit_ms // 1000
    shown = {"days": days} if days > 1 else {"ms": seconds * 1000}
    shown |= {"is_racing": race is not None, "is_break": moment.snapshot.round is not None}
    return fragment("races/room/snippets.html#timer", language, **shown)


def _rival(runner: Runner, own: Entry | None, language: str) -> str:
    is_own = runner.entry is own
    # Someone who is still racing sees no table, so this stands for the finisher's row.
    is_result = bool(own and own.is_racing and runner.entry.place)
    return fragment(
        "races/room/rival.html", language, runner=runner, is_own=is_own, is_result=is_result
    )


def _phone(snapshot: Snapshot, viewer: int | None, language: str) -> Regions:
    """A tournament on a phone. It is no larger for a hundred players than for four."""
    stage, phase, race, table = snapshot.stage, snapshot.phase, snapshot.round, snapshot.table
    assert stage
    own = race.entry_of(viewer) if race else None
    me = snapshot.member(viewer)
    index = next((i for i, line in enumerate(table) if viewer and line.player_id == viewer), None)
    own_line = None if index is None else table[index]
    # While a round is on, only the rivals move.
    near = {*range(TOP_LINES), *_around(range(len(table)), index)}
    shown = () if phase is Phase.RACING else near

    was_cut_short = race is not None and race.was_cut_short
    game_key = own.game_key if own and race and race.is_over else ""

    def part(name: str, /, **context: object) -> str:
        context |= {"stage": stage, "phase": phase}
        return fragment(f"races/tournament/{name}.html", language, **context)

    return {
        "room-summons": fragment("races/room/summons.html", language, own=own),
        "room-podium": _podium(snapshot, language),
        "room-heading": part(
            "heading",
            own=own,
            own_line=own_line,
            was_cut_short=was_cut_short,
            is_host=viewer in stage.hosts,
        ),
        "room-controls": part(
            "controls",
            game_key=game_key,
            has_played=own_line is not None,
            **snapshot.powers_of(viewer),
        ),
        "room-hosting": part("host_link", is_shown=viewer in stage.hosts and own and own.is_racing),
        "room-results": part(
            "standing",
            lines=tuple(line for i, line in enumerate(table) if i in shown),
            own_line=own_line,
            own=own if own and own.outcome else None,
        ),
        "room-members": part("own_seat", name=me and me.name, own_line=own_line),
    }


def _phone_moving(moment: Moment, viewer: int | None, language: str) -> Regions:
    snapshot, leaders = moment.snapshot, moment.leaders
    own = moment.race.entry_of(viewer) if moment.race else None
    index = next((i for i, (_, runner) in enumerate(leaders) if runner.entry is own), None)
    drawn = dict.fromkeys([*PHONE_RIVALS, "room-place"], "")
    for region, (_, runner) in zip(PHONE_RIVALS, _around(leaders, index), strict=False):
        drawn[region] = _rival(runner, own, language)
    if index is not None:
        place = {"place": leaders[index][0], "field": len(leaders)}
        drawn["room-place"] = fragment("races/tournament/snippets.html#place", language, **place)
    is_racing = own and own.is_racing  # The board has a clock of its own.
    return drawn | {
        "room-countdown": _countdown(moment, language) if own else "",
        "room-clock": "" if is_racing else _timer(moment, language),
        "room-count": fragment(
            "races/tournament/snippets.html#count",
            language,
            count=None if moment.race or snapshot.table else snapshot.field_size,
        ),
    }


def _around(rows: Sequence[Row], index: int | None) -> Sequence[Row]:
    """That row and its two nearest, or else the first three."""
    first = max(0, min((index or 0) - 1, len(rows) - len(PHONE_RIVALS)))
    return rows[first : first + len(PHONE_RIVALS)]


def _screen(snapshot: Snapshot, viewer: int | None, language: str) -> Regions:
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
        climbers = [row for row in table if row.climb > 0 and row.name and phase is Phase.BETWEEN]
        climber = max(climbers, key=lambda row: row.climb, default=None)
        large = LARGE_LINES if stage else MOST_SEATS
        lines = {"top": table[:large], "rest": table[large:], "podium": snapshot.podium}
        main = part("table", climber=climber, is_final=stage is not None, **lines)
    return {
        "screen-heading": part("heading"),
        "screen-main": main,
        "screen-controls": part("controls", **snapshot.powers_of(viewer)),
    }


def _screen_moving(moment: Moment, language: str) -> Regions:
    drawn = dict.fromkeys(RACERS, "")
    for region, runner in zip(RACERS, moment.runners, strict=False):
        drawn[region] = fragment("races/screen/racer.html", language, runner=runner)
    leaders = tuple(
        (place, each.entry, each.cards_left) for place, each in moment.leaders[:LEADERS]
    )
    return drawn | {
        "screen-leaders": fragment("races/screen/leaders.html", language, leaders=leaders),
        "screen-clock": _timer(moment, language),
        "room-countdown": _countdown(moment, language),
    }
