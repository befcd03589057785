"""A player's dailies and clubs, when they log in and when they download their data."""

from leaderboard.models import COUNTS, SCORED, Attempt, Standing
from players.models import Player

_RESULT = ("daily", "standing", "finished_at", "ms", "moves", "hints", "undos", "is_confirmed")


def export_results(player: Player, **_signal: object) -> dict[str, object]:
    return {
        "dailies": player.attempts.order_by("pk").values(*_RESULT),
        "clubs": list(player.memberships.order_by("pk").values("club__name", "nickname")),
    }


def hand_over_attempts(guest: Player, account: Player, **_signal: object) -> None:
    """Leaves one a day that counts."""
    counting = Attempt.objects.filter(COUNTS).select_for_update(of=["self"])
    guests = {attempt.daily_id: attempt for attempt in counting.filter(player=guest)}
    for rival in counting.filter(player=account, daily__in=guests):
        second = _second(rival, guests[rival.daily_id])
        second.standing = Standing.SECOND
        second.save(update_fields=["standing"])
    if guest.is_banned and account.last_login:
        guest.attempts.filter(SCORED).update(standing=Standing.HIDDEN)
    guest.attempts.update(player=account)


def _second(*both: Attempt) -> Attempt:
    """A won one counts first, and one won in time before a late one; then the earlier."""
    earlier, later = sorted(both, key=lambda attempt: attempt.game.created_at)
    gave_up_at = earlier.game.ended_at if earlier.standing == Standing.GAVE_UP else None
    if gave_up_at and not (later.finished_at and later.finished_at < gave_up_at):
        return later  # The review has shown the way, so no win after it can be ranked.
    return max(
        later, earlier, key=lambda each: (not each.finished_at, each.standing == Standing.LATE)
    )
