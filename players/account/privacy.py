"""A player's say over their own data."""

from typing import cast

from django.db import transaction

from players.models import Player
from players.signals import exporting, player_changed
from players.visitors.sockets import end_sockets_of

_OWN_FIELDS = (
    "name",
    "username",
    "email",
    "joined_at",
    "last_seen",
    "is_unlisted",
    "is_banned",
    "preferences",
)


@transaction.atomic
def change(player: Player, **fields: object) -> None:
    """The one way to change what others see of a player, so that every list follows."""
    for name, value in fields.items():
        setattr(player, name, value)
    player.save(update_fields=[*fields])
    player.refresh_from_db()
    player_changed.send(Player, player=player)


def export(player: Player) -> dict[str, object]:
    data: dict[str, object] = {"player": {name: getattr(player, name) for name in _OWN_FIELDS}}
    data["waiting_jobs"] = list(player.jobs.values_list("task", flat=True))
    for _receiver, more in exporting.send(Player, player=player):
        data |= cast("dict[str, object]", more)
    return data


def delete(player: Player) -> None:
    player_id = player.pk
    with transaction.atomic():
        change(player, is_unlisted=True)
        player.delete()
    end_sockets_of(player_id)
