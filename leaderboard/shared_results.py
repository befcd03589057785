"""A daily's result, as whoever has its link may see it."""

from datetime import date
from typing import NamedTuple

from django.utils.translation import gettext as _

from game.dealing import solutions
from leaderboard.medals import awards
from leaderboard.models import RESULTS, Attempt, Standing
from players.models import Player


class SharedResult(NamedTuple):
    """It has no field that could tell of a card."""

    key: str
    day: date
    name: str
    ms: int | None  # None without the clock.
    moves: int
    medal: awards.Medal | None
    is_provisional: bool


def has_link(attempt: Attempt, player: Player) -> bool:
    """Only a win in the day's one attempt, and none that the lists hold back."""
    is_won = attempt.standing in (*RESULTS, Standing.NO_CLOCK)
    return is_won and player.is_active and not player.is_banned


def find(key: str) -> SharedResult | None:
    attempt = Attempt.objects.filter(game__key=key).select_related("game", "player").first()
    if attempt is None or not has_link(attempt, attempt.player):
        return None
    return SharedResult(
        key,
        attempt.daily_id,
        _("A player") if attempt.player.is_unlisted else attempt.player.name,
        None if attempt.game.is_relaxed else attempt.ms,
        attempt.moves,
        awards.medal_for(attempt, solutions.times_of(attempt.game.deal)),
        not attempt.is_confirmed,
    )
