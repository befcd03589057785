"""Takes back what was stored for days to come, while the clock was ahead for a moment."""

from datetime import datetime

from leaderboard.clubs.models import Placing
from leaderboard.dailies import days, streaks
from leaderboard.dailies.days import Period, Span
from leaderboard.leagues import tables, weeks
from leaderboard.models import NOT_EXTRA, Attempt, PastDays, Standing
from leaderboard.ranking import tallies
from players.models import Player
from storage.transactions import lock
from storage.uptime import SHORTEST_GAP, Gap


def take_back(gap: Gap, **_signal: object) -> None:
    if gap.ahead_since is not None:
        _set_later_days_aside(gap.ahead_since, gap.start + SHORTEST_GAP)
    if gap.end < gap.start:  # Any win may have summed up days to come as missed.
        PastDays.objects.filter(through__gt=days.today() - streaks.LEFT_OPEN).delete()


def _set_later_days_aside(ahead_from: datetime, ahead_until: datetime) -> None:
    today = days.today()
    later = Attempt.objects.filter(daily__gt=today)
    if later.exclude(game__created_at__range=(ahead_from, ahead_until)).exists():
        return  # Those days were played at other times too, so it is now that the clock is wrong.
    early = later.filter(NOT_EXTRA)
    player_ids = list(early.values_list("player", flat=True))
    lock(Player.objects.filter(pk__in=player_ids))
    early.update(standing=Standing.SECOND)  # So they have their attempt when that day comes.
    for player_id in player_ids:
        tallies.refresh(player_id)
        tallies.announce(player_id)
    tables.store_rows(weeks.careers_of(player_ids).values())
    # Whoever left a club meanwhile. `StorePlacings` sees to those who are still members.
    for span in Span:
        Placing.objects.filter(span=span, first__gte=Period.around(span, today).first).delete()
