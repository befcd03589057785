"""What a day's page tells each viewer of their own attempt, the same for a page and for a push."""

from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from django.utils.translation import get_language

from leaderboard.dailies import days
from leaderboard.models import EXTRAS, Attempt, Standing
from realtime.pushes import Regions, fragment


class Own(NamedTuple):
    """All that leaderboard/unranked.html needs to know of a player."""

    standing: str = ""
    is_won: bool = False
    is_banned: bool = False
    keeps_streak: bool = False  # By this attempt, or by playing on.


_NOT_BEGUN = Own()
_RANKED = Own(Standing.RANKED, is_won=True, keeps_streak=True)


class OwnNotes:
    """One query for any number of viewers, and none for those who are known to be `ranked`."""

    def __init__(
        self, day: date, viewers: Collection[int], ranked: Collection[int], results: int
    ) -> None:
        others = [viewer for viewer in viewers if viewer not in ranked]
        self._own = dict.fromkeys(ranked, _RANKED) | (_read(day, others) if others else {})
        self._drawn: dict[Own, Regions] = {}
        self._language = get_language()
        self._day = {
            "day": day,
            "is_today": day == days.today(),
            "is_closed": days.is_closed(day),
            "has_results": results > 0,
        }

    def regions_for(self, viewer: int | None) -> Regions:
        own = self._own.get(viewer or 0, _NOT_BEGUN)
        if own not in self._drawn:
            self._drawn[own] = self._draw(own)
        return self._drawn[own]

    def _draw(self, own: Own) -> Regions:
        context = self._day | {"own": own}
        return {
            "own-note": fragment("leaderboard/unranked.html", self._language, **context),
            "day-choices": fragment("leaderboard/day_choices.html", self._language, **context),
        }


def _read(day: date, viewers: Collection[int]) -> dict[int, Own]:
    attempts = Attempt.objects.filter(daily=day, player__in=viewers)
    rows = list(attempts.values_list("player", "standing", "finished_at", "player__is_banned"))
    in_time = {player for player, _, won_at, _ in rows if won_at and won_at < days.closes_at(day)}
    return {
        player: Own(standing, bool(won_at), is_banned, player in in_time)
        for player, standing, won_at, is_banned in rows
        if standing not in EXTRAS
    }
