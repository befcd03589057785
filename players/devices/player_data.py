"""A player's devices and links, when the player is merged, exported or deleted."""

from django.utils import timezone
from django.utils.translation import gettext_noop

from players import notices
from players.devices import browsers
from players.devices.browsers import IN, OUT, WAITING
from players.models import Player

_WAITING = gettext_noop(
    "The guest %(name)s had other devices. They wait until you let them in, "
    "under Devices on My page."
)
_LINK_ENDED = gettext_noop("The link that %(name)s made for another device no longer works.")


def merge(guest: Player, player: Player) -> None:
    """Nothing of the guest's opens a player who was there before, who may be someone else."""
    others, links = guest.devices.filter(state=IN), browsers.unused_links(guest)
    if player.is_signing_up:
        others.update(seal=player.seal, former_guest_id=guest.pk)
        links.update(seal=player.seal)
    else:
        if links.update(expires_at=timezone.now()):
            notices.leave(player.pk, _LINK_ENDED, name=guest.plain_name)
        for key in others.values_list("key", flat=True):
            browsers.part(guest, str(key))
        if others.update(state=WAITING, knows_it_waits=False, former_guest_id=guest.pk):
            notices.leave(player.pk, _WAITING, name=guest.plain_name)
    guest.devices.update(player=player)
    guest.device_links.update(player=player)


def export(player: Player) -> dict[str, object]:
    return {
        "devices": [
            {"name": name, "added_at": added_at, "last_used": used, "is_shut_out": state == OUT}
            | {"is_waiting": state == WAITING}
            for name, added_at, used, state in player.devices.order_by("pk").values_list(
                "name", "added_at", "last_used", "state"
            )
        ],
        "device_links": list(player.device_links.order_by("pk").values("expires_at", "used_at")),
    }


def delete(player: Player) -> None:
    player.devices.all().delete()
    player.device_links.all().delete()
