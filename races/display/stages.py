"""Where a tournament has got to, in plain values."""

from datetime import datetime
from typing import NamedTuple, Self

from races.models import Room
from realtime.clock import to_ms


class Stage(NamedTuple):
    code: str
    key: str
    name: str
    round_count: int
    rounds_begun: int
    minutes: int
    is_in_round: bool
    is_finished: bool
    is_locked: bool
    starts_at: datetime | None
    next_round_at: int | None
    hosts: frozenset[int]
    lacks_host: bool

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
            tournament.is_in_round,
            tournament.finished_at is not None,
            tournament.is_locked,
            tournament.starts_at,
            to_ms(tournament.next_round_at) if tournament.next_round_at else None,
            frozenset(tournament.hosts.values_list("pk", flat=True)),
            tournament.lacks_host,
        )

    @property
    def next_round(self) -> int:
        return self.rounds_begun + 1
