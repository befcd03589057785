"""Which medal a win has earned. That follows from the deal's times, and so is never stored."""

from datetime import date

from django.db import models
from django.utils.translation import gettext_lazy as _

from game.computers import Times
from game.dealing import solutions
from leaderboard.dailies import days
from leaderboard.models import EXTRAS, Attempt, Standing
from players.models import Player
from storage import sql

_BRONZE_AT_MOST = (*EXTRAS, Standing.NO_CLOCK)


class Medal(models.TextChoices):
    """In rising order."""

    BRONZE = "bronze", _("Bronze medal")
    SILVER = "silver", _("Silver medal")
    GOLD = "gold", _("Gold medal")

    @property
    def emoji(self) -> str:
        return {"bronze": "🥉", "silver": "🥈", "gold": "🥇"}[self]


def times_of(day: date) -> Times | None:
    """Written out, since every start screen asks."""
    tables = "game_dealtimes times JOIN leaderboard_daily USING (deal)"
    wanted = f"day = %s AND {solutions.DANISH_TIMES}"
    found = sql.fetch(f"SELECT {', '.join(Times._fields)} FROM {tables} WHERE {wanted}", day)
    return Times(*found[0]) if found else None


def medal_for(attempt: Attempt, times: Times | None) -> Medal | None:
    """A second go, or one without the clock, earns bronze. A win after closing earns nothing."""
    if attempt.finished_at is None or days.had_closed(attempt.daily_id, attempt.finished_at):
        return None
    if times is None or attempt.standing in _BRONZE_AT_MOST or attempt.ms >= times.silver_ms:
        return Medal.BRONZE
    return Medal.GOLD if attempt.ms < times.gold_ms else Medal.SILVER


def best_by_day(player: Player, first: date, last: date) -> dict[date, Medal]:
    played = player.attempts.filter(daily__gte=first, daily__lte=last).select_related("daily")
    times = solutions.times_by_deal({each.daily.deal for each in played})
    won = [
        (each.daily_id, medal)
        for each in played
        if (medal := medal_for(each, times.get(each.daily.deal)))
    ]
    return dict(sorted(won, key=lambda each: list(Medal).index(each[1])))
