"""What moderators have done about a player, kept in the admin's own log."""

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import QuerySet
from django.http import HttpRequest

from players.models import Player
from storage.transactions import write


def record(request: HttpRequest, player_id: int, deed: str, subject: str = "") -> None:
    """Mark `deed` with `gettext_noop`, since it is translated when it is read."""
    with write(Player(pk=player_id)):
        # Not from Django's cache of these, which a restore would leave with other ids.
        kind, _ = ContentType.objects.get_or_create(app_label="players", model="player")
        LogEntry.objects.create(
            user_id=str(request.user.pk),
            content_type=kind,
            object_id=str(player_id),
            object_repr=subject,
            action_flag=CHANGE,
            change_message=deed,
        )


def of(player_id: int) -> QuerySet[LogEntry]:
    """The latest first."""
    entries = LogEntry.objects.filter(content_type__model="player", object_id=str(player_id))
    return entries.order_by("-pk")


def merge(guest: Player, account: Player) -> None:
    of(guest.pk).update(object_id=str(account.pk))


def export(player: Player) -> dict[str, object]:
    rows = of(player.pk).values_list("action_time", "change_message", "object_repr")
    return {"moderation": [{"at": at, "deed": deed, "subject": what} for at, deed, what in rows]}


def delete(player: Player) -> None:
    of(player.pk).delete()
