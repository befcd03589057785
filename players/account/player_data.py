"""What happens to everything stored about a player: changed, merged, exported or deleted."""

from typing import cast

from django.db import transaction

from players.models import Player
from players.signals import exporting, guest_merging, player_changed
from players.visitors.sockets import end_sockets_of

_OWN_FIELDS = "name username email joined_at last_seen is_unlisted is_banned preferences notices"


@transaction.atomic
def change(player: Player, **fields: object) -> None:
    """The one way to change what others see of a player, so that every list follows."""
    for name, value in fields.items():
        setattr(player, name, value)
    player.save(update_fields=[*fields])
    player.refresh_from_db()
    player_changed.send(Player, player=player)


@transaction.atomic
def merge(guest: Player, account: Player) -> None:
    """A guest who signs up or logs in takes everything along."""
    locked = Player.objects.select_for_update().filter(pk__in=(guest.pk, account.pk))
    if len(locked.order_by("pk")) < 2:
        return  # A double click on "Log in" got here first.
    guest_merging.send(Player, guest=guest, account=account)
    guest.jobs.update(player=account)
    account.preferences = guest.preferences | account.preferences
    # Logging in must not expose someone who was hiding, nor signing up shake off a ban. An
    # account that was there before may be someone else's in the household, so it is spared.
    account.is_unlisted |= guest.is_unlisted
    account.is_banned |= guest.is_banned and account.last_login is None
    account.notices += guest.notices
    account.save(update_fields=["preferences", "notices", "is_unlisted", "is_banned"])
    guest.delete()
    player_changed.send(Player, player=account)


def export(player: Player) -> dict[str, object]:
    data: dict[str, object] = {
        "player": {name: getattr(player, name) for name in _OWN_FIELDS.split()},
        "waiting_jobs": list(player.jobs.values_list("task", flat=True)),
    }
    for _receiver, more in exporting.send(Player, player=player):
        data |= cast("dict[str, object]", more)
    return data


def delete(player: Player) -> None:
    player_id = player.pk
    with transaction.atomic():
        change(player, is_unlisted=True)
        player.delete()
    end_sockets_of(player_id)
