"""Gives a guest's attempts to their account, leaving one a day that counts."""

from datetime import datetime

from django.db import transaction

from leaderboard.feed import STANDINGS_CHANGED
from leaderboard.models import COUNTS, Attempt, Standing
from players.models import Player
from realtime.hub import hub


def hand_over_attempts(guest: Player, account: Player, **_signal: object) -> None:
    counting = Attempt.objects.filter(COUNTS).select_for_update(of=["self"])
    guests = {attempt.daily_id: attempt for attempt in counting.filter(player=guest)}
    for rival in counting.filter(player=account, daily__in=guests):
        second = max(rival, guests[rival.daily_id], key=_precedence)
        second.standing = Standing.SECOND
        second.save(update_fields=["standing"])
    if guest.attempts.update(player=account):
        transaction.on_commit(lambda: hub.publish_from_thread(STANDINGS_CHANGED))


def _precedence(attempt: Attempt) -> tuple[bool, bool, datetime]:
    """A won one first, and one won in time before a late one; then the one begun earlier."""
    return attempt.finished_at is None, attempt.standing == Standing.LATE, attempt.game.created_at
