"""A room in plain values: a `Snapshot` of the database, and a `Moment` of the race since then.

Two equal snapshots need only one drawing.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from math import ceil
from typing import NamedTuple, Self

from django.db.models import Sum
from django.utils import timezone

from game.computers import COMPUTERS, Computer
from game.engine.pyramid import PLACES, ROW_OF, ROWS
from players.models import Player
from races.display.race_state import Entry, Round, round_of
from races.models import ComputerRacer, Phase, Racer, Room
from races.names import names_in
from races.play import placing, quick, rounds
from races.play.progress import Playback, RacerProgress, playbacks_of
from races.tournaments import table
from races.tournaments.models import tournament_in
from races.tournaments.table import TableRow
from storage.clock import to_ms

# Starting this long before the announced time would leave people out, so it asks first.
FAR_OFF = timedelta(minutes=10)


class Stage(NamedTuple):
    """Where a tournament has got to."""

    code: str
    key: str
    name: str
    round_count: int
    rounds_begun: int
    minutes: int
    is_locked: bool
    starts_at: datetime | None
    next_round_at: int | None
    hosts: frozenset[int]
    lacks_host: bool
    is_far_off: bool
    has_had_time: bool

    @classmethod
    def of(cls, room: Room) -> Self:
        tournament = room.tournament
        return cls(
            room.code,
            tournament.key,
            tournament.name,
            tournament.round_count,
            tournament.rounds_begun,
            tournament.minutes,
            tournament.is_locked,
            tournament.starts_at,
            to_ms(tournament.next_round_at) if tournament.next_round_at else None,
            frozenset(tournament.hosts.values_list("pk", flat=True)),
            tournament.lacks_host,
            tournament.starts_at is not None and tournament.starts_at > timezone.now() + FAR_OFF,
            tournament.former_start is not None,
        )

    @property
    def next_round(self) -> int:
        return self.rounds_begun + 1


class Member(NamedTuple):
    player_id: int
    name: str
    is_here: bool
    is_ready: bool
    points: int


class Offer(NamedTuple):
    """The rivals offered to someone who is alone in a quick race's room."""

    coming: Computer | None  # The one that will soon step in unasked.
    has_ghost: bool | None  # None while it is too soon to offer one.


class Snapshot(NamedTuple):
    phase: Phase
    level: str
    is_quick: bool
    is_waiting: bool
    members: list[Member]
    computers: dict[Computer, int]  # With their points.
    round: Round | None
    is_being_raced: bool
    offer: Offer | None
    stage: Stage | None = None  # If the room is a tournament's.
    table: tuple[TableRow, ...] = ()

    @property
    def under_way(self) -> Round | None:
        return self.round if self.round and not self.round.is_over else None

    @property
    def podium(self) -> tuple[TableRow | Entry | placing.Vacancy, ...]:
        """A tournament's once it is over, or else that of a room's latest race."""
        if self.stage:
            return table.podium(self.table) if self.phase is Phase.FINISHED else ()
        return self.round.podium if self.round else ()

    @property
    def field_size(self) -> int:
        return len(self.members) + len(self.computers)

    def member(self, player_id: int | None) -> Member | None:
        return next((each for each in self.members if each.player_id == player_id), None)

    def powers_of(self, viewer: int | None) -> dict[str, bool]:
        """Which of the host's buttons to draw. Pressing one is checked again."""
        here = (each.player_id for each in self.members if each.is_here or each.player_id == viewer)
        is_first = viewer is not None and next(here, None) == viewer
        if (stage := self.stage) is None:
            may_start = is_first and not (self.is_being_raced or self.is_rated)
            return {"is_host": is_first, "may_start": may_start}
        is_host = viewer in stage.hosts
        has_next = self.phase in (Phase.GATHERING, Phase.BETWEEN)
        may_start = has_next and (is_host or (is_first and stage.lacks_host))
        return {"is_host": is_host, "may_start": may_start}

    @property
    def present(self) -> list[Member]:
        """The host first."""
        return [member for member in self.members if member.is_here]

    @property
    def is_alone(self) -> bool:
        return len(self.present) + len(self.computers) < 2

    @property
    def awaits_deal(self) -> bool:
        is_ready = bool(self.present) and all(member.is_ready for member in self.present)
        return is_ready and not self.is_alone and not self.is_being_raced

    @property
    def is_rated(self) -> bool:
        """Whether the race under way is rated, or else whether the next will be."""
        if self.round and self.is_being_raced:
            return self.round.is_rated
        return self.is_quick and len(self.present) <= 2


def take(room: Room, heard: Mapping[int, RacerProgress]) -> tuple[Snapshot, list[Playback]]:
    """Returns the snapshot, and a playback for each entry of a race that is under way."""
    race = room.races.last()
    seats = list(room.seats.select_related("player"))
    present = [seat.player for seat in seats if seat.is_here]
    racers = placing.contenders(race) if race else []
    names = names_in(room)  # After the seats and racers, so that it has any newcomer.
    is_under_way = race is not None and not race.is_over
    playbacks = playbacks_of(racers, heard) if is_under_way else []
    scores = Racer.objects.filter(race__room=room, is_ghost=False).order_by()
    points = Counter(
        dict(scores.values_list("game__player").annotate(Sum("points")) if race else ())
    )
    is_being_raced = is_under_way and rounds.is_being_raced(room)
    has_no_rival = room.is_quick and len(present) < 2 and not is_being_raced
    snapshot = Snapshot(
        room.phase(race),
        room.level,
        room.is_quick,
        room.is_waiting,
        [
            Member(s.player_id, names.of(s.player_id), s.is_here, s.is_ready, points[s.player_id])
            for s in seats
        ],
        _computers_in(room) if room.computers else {},
        round_of(race, racers, names, {player.pk for player in present}) if race else None,
        is_being_raced,
        _offer_to(next(iter(present), None), room) if has_no_rival else None,
    )
    if tournament := tournament_in(room):
        lines = table.of(tournament, names)
        return snapshot._replace(stage=Stage.of(room), table=(*lines,)), playbacks
    return snapshot._replace(table=_running_score(snapshot)), playbacks


def _running_score(snapshot: Snapshot) -> tuple[TableRow, ...]:
    """An ordinary room's table. Its earlier races count as one round, and its latest as another."""
    if snapshot.round is None or snapshot.under_way:
        return ()
    latest = {each.player_id or each.computer: each.points for each in snapshot.round.entries}

    def scores(who: int | Computer, points: int) -> table.Scores:
        return points - latest.get(who, 0), latest.get(who)

    people = [
        TableRow(m.name, scores(m.player_id, m.points), m.player_id) for m in snapshot.members
    ]
    computers = [
        TableRow(c.name, scores(c, points), computer=c) for c, points in snapshot.computers.items()
    ]
    return (*table.ranked(people + computers),)


def _computers_in(room: Room) -> dict[Computer, int]:
    scores = ComputerRacer.objects.filter(race__room=room).order_by()
    points = dict(scores.values_list("number").annotate(Sum("points")))
    return {COMPUTERS[number]: points.get(number, 0) for number in room.computers}


def _offer_to(player: Player | None, room: Room) -> Offer:
    if player is None:  # The page is drawn before its socket takes the seat.
        return Offer(None, None)
    is_too_soon = room.is_waiting and timezone.now() < room.active_at + quick.GHOST_OFFERED_AFTER
    has_ghost = None if is_too_soon else bool(quick.ghosts_for(player))
    return Offer(quick.computer_for(player.pk) if room.awaits_computer else None, has_ghost)


class Runner(NamedTuple):
    entry: Entry
    progress: RacerProgress

    @property
    def cards_left(self) -> int:
        return self.progress.left.bit_count()

    @property
    def outline(self) -> str:
        """An SVG path: a stroke for each card, in a box of 14 by 14."""
        return "".join(
            f"M{7 - ROW_OF[place] + 2 * (place - ROWS[ROW_OF[place]].start)} {2 * ROW_OF[place]}v2"
            for place in PLACES
            if self.progress.left >> place & 1
        )


@dataclass(frozen=True, eq=False)
class Moment:
    """A snapshot, and how far each racer has come at `now`."""

    snapshot: Snapshot
    now: int
    runners: list[Runner]  # In the order of the seats. None unless a race is under way.
    reactions: tuple[tuple[str, str], ...]  # Names and emoji.

    @property
    def race(self) -> Round | None:
        return self.snapshot.under_way

    @cached_property
    def leaders(self) -> list[tuple[int, Runner]]:
        """Everybody, with their place if the race were to end now."""
        in_order = sorted(self.runners, key=_merit)
        merits = list(map(_merit, in_order))
        return [(merits.index(_merit(each)) + 1, each) for each in in_order]

    @property
    def counts_to(self) -> int | None:
        """The start of the next round, or the end of this one."""
        if race := self.race:
            return race.starts_at + race.limit_ms * (self.now >= race.starts_at)
        return self.snapshot.stage.next_round_at if self.snapshot.stage else None

    @property
    def seconds_left(self) -> int | None:
        until = self.counts_to
        return None if until is None else max(0, ceil((until - self.now) / 1000))

    @property
    def next_second(self) -> int:
        """When `seconds_left` changes."""
        return self.now + 1000 - (self.now - (self.counts_to or 0)) % 1000


def _merit(runner: Runner) -> tuple[int, int]:
    place = runner.entry.place
    return (0, place) if place else (1, runner.cards_left)
