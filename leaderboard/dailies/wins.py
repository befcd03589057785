"""Won attempts as plain tuples, which are read ten times as fast as models."""

from datetime import date, datetime
from typing import NamedTuple

from django.db.models import QuerySet

from leaderboard.models import Attempt


class Win(NamedTuple):
    id: int
    player_id: int
    daily_id: date
    standing: str
    finished_at: datetime
    ms: int
    moves: int
    hints: int
    undos: int
    is_counted: bool

    @property
    def is_clean(self) -> bool:
        return not self.hints and not self.undos


def wins_among(attempts: QuerySet[Attempt]) -> list[Win]:
    return list(
        map(Win._make, attempts.filter(finished_at__isnull=False).values_list(*Win._fields))
    )


def wins_of(player_id: int) -> list[Win]:
    return wins_among(Attempt.objects.filter(player=player_id))
