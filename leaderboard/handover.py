"""Gives a guest's attempts to their account, leaving one a day that counts."""

from leaderboard.models import COUNTS, Attempt, Standing
from players.models import Player


def hand_over_attempts(guest: Player, account: Player, **_signal: object) -> None:
    counting = Attempt.objects.filter(COUNTS).select_for_update(of=["self"])
    guests = {attempt.daily_id: attempt for attempt in counting.filter(player=guest)}
    for rival in counting.filter(player=account, daily__in=guests):
        second = _second(rival, guests[rival.daily_id])
        second.standing = Standing.SECOND
        second.save(update_fields=["standing"])
    guest.attempts.update(player=account)


def _second(*both: Attempt) -> Attempt:
    """A won one counts first, and one won in time before a late one; then the earlier."""
    earlier, later = sorted(both, key=lambda attempt: attempt.game.created_at)
    if earlier.standing == Standing.GAVE_UP:
        return later  # Its review has shown the way, so nothing begun after it can be ranked.
    return max(
        later, earlier, key=lambda each: (not each.finished_at, each.standing == Standing.LATE)
    )
