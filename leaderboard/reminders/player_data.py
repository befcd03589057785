"""A reminder's part in a log-in, an export and a deletion."""

from urllib.parse import urlsplit

from django.utils.translation import gettext_noop

from leaderboard.reminders.models import Reminder
from players import notices
from players.models import Player

_KEPT_THE_ACCOUNTS = gettext_noop(
    "You had a reminder already, so the guest’s has stopped. You can move yours on My page."
)


def merge(guest: Player, account: Player) -> None:
    if (brought := Reminder.objects.filter(player=guest).first()) is None:
        return
    own = Reminder.objects.filter(player=account).first()
    kept = own if own and own.due_at else brought
    if own:
        kept.reminded_on = max(filter(None, [own.reminded_on, brought.reminded_on]), default=None)
        (brought if kept is own else own).delete()
    if kept is own and brought.due_at:
        notices.leave(account.pk, _KEPT_THE_ACCOUNTS)
    kept.player = account
    kept.save()


def export(player: Player) -> dict[str, object]:
    """Of the push address only its service, since the rest lets one send to the browser."""
    stored = Reminder.objects.filter(player=player).first()
    return {
        "reminder": stored
        and {
            "hour": stored.hour,
            "next_at": stored.due_at,
            "last_sent_on": stored.reminded_on,
            "ignored": stored.ignored,
            "language": stored.language,
            "push_service": urlsplit(stored.endpoint).hostname,
        }
    }


def delete(player: Player) -> None:
    Reminder.objects.filter(player=player).delete()
