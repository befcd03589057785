"""A player's dailies and clubs, when they log in and when they download their data."""

from datetime import date

from django.utils.formats import date_format
from django.utils.translation import gettext_noop

from leaderboard.models import COUNTS, SCORED, Attempt, Standing
from players import notices
from players.models import Player

_RESULT = ("daily", "standing", "finished_at", "ms", "moves", "hints", "undos", "is_confirmed")
MOST_DAYS_NAMED = 5
_ACCOUNTS_COUNTS = gettext_noop(
    "The daily of %(days)s: the account’s attempt counts, and the guest’s is set aside."
)
_GUESTS_COUNTS = gettext_noop(
    "The daily of %(days)s: the guest’s attempt counts, and the account’s is set aside."
)
_TWO_PRACTICES = gettext_noop(
    "Practice at the deal of %(days)s: the newer game goes on, and the other is set aside."
)


def export_results(player: Player, **_signal: object) -> dict[str, object]:
    return {
        "dailies": player.attempts.order_by("pk").values(*_RESULT),
        "clubs": list(player.memberships.order_by("pk").values("club__name", "nickname")),
    }


def hand_over_attempts(guest: Player, account: Player, **_signal: object) -> None:
    """Leaves one a day that counts, and says which."""
    if guest.is_banned and account.last_login:
        guest.attempts.filter(SCORED).update(standing=Standing.HIDDEN)
    counting = Attempt.objects.filter(COUNTS).select_related("game")
    guests = counting.filter(player=guest, daily__in=account.attempts.values("daily"))
    by_day = {attempt.daily_id: attempt for attempt in guests}
    owns = counting.filter(player=account, daily__in=by_day)
    seconds = [_second(own, by_day[own.daily_id]) for own in owns]
    Attempt.objects.filter(pk__in=[each.pk for each in seconds]).update(standing=Standing.SECOND)
    for owner, text in ((guest, _ACCOUNTS_COUNTS), (account, _GUESTS_COUNTS)):
        _tell(account, text, {each.daily_id for each in seconds if each.player_id == owner.pk})
    _tell(account, _TWO_PRACTICES, _days_in_practice(guest) & _days_in_practice(account))
    guest.attempts.update(player=account)


def _second(accounts: Attempt, guests: Attempt) -> Attempt:
    """The account's ranked win counts, then the guest's, then a running one, then the earlier."""
    # A win that a moderator has hidden is not to be replaced from a private window.
    if accounts.standing in (Standing.RANKED, Standing.UNLISTED, Standing.HIDDEN):
        return guests
    if guests.standing in (Standing.RANKED, Standing.UNLISTED):
        return accounts
    return max(guests, accounts, key=lambda a: (a.standing != Standing.PLAYING, a.game.created_at))


def _days_in_practice(player: Player) -> set[date]:
    unfinished = player.attempts.filter(standing=Standing.PRACTICE, game__outcome="")
    return set(unfinished.values_list("daily", flat=True))


def _tell(account: Player, text: str, days: set[date]) -> None:
    named = [date_format(day) for day in sorted(days, reverse=True)]
    if len(named) > MOST_DAYS_NAMED:
        named[MOST_DAYS_NAMED:] = ["…"]
    if named:
        notices.leave(account.pk, text, days="; ".join(named))
