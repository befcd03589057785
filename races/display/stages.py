"""Where a tournament has got to, in plain values."""

from datetime import datetime, timedelta
from typing import NamedTuple, Self

from django.utils import timezone

from races.models import Room
from realtime.clock import to_ms

# Starting this long before the announced time would leave people out, so it asks first.
FAR_OFF = timedelta(minutes=10)


class Stage(NamedTuple):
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
        )

    @property
    def next_round(self) -> int:
        return self.rounds_begun + 1
