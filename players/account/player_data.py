"""What happens to everything stored about a player: changed, merged, exported or deleted."""

import secrets
from functools import partial
from typing import cast

from allauth.account.models import EmailAddress
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_noop

from players import notices
from players.models import Player, Report
from players.signals import exporting, guest_merging, player_changed, player_leaving
from players.visitors.sockets import end_sockets_of
from storage import deletion, jobs
from storage.transactions import locked, write

_OWN_FIELDS = """
    name username hidden_names email joined_at last_seen is_unlisted is_banned preferences notices
"""
_TOMBSTONE: dict[str, object] = {
    **dict.fromkeys(["name", "skeleton", "email"], ""),
    "username": None,
    "password": UNUSABLE_PASSWORD_PREFIX,
    "is_active": False,
    "is_banned": True,  # So that an old race's result calls them "A player".
}

BANNED = gettext_noop("A moderator has taken you off the public lists and out of clubs.")
_GUEST_WAS_BANNED = gettext_noop(
    "A moderator had banned the guest in this browser, so that guest’s results stay off the lists."
)
_GUEST_WAS_HIDDEN = gettext_noop(
    "You were hidden from the lists, so your account is now hidden too. See Privacy."
)


def change(player: Player, **fields: object) -> None:
    """The one way to change what others see of a player, so that every list follows."""
    with write(player):
        if not Player.objects.filter(pk=player.pk, is_active=True).exists():
            return  # Deleted meanwhile, from another tab.
        for name, value in fields.items():
            setattr(player, name, value)
        player.save(update_fields=[*fields])
        player.refresh_from_db()
        player_changed.send(Player, player=player)


@write()
def merge(guest: Player, account: Player) -> None:
    """A guest who signs up or logs in takes everything along."""
    both = Player.objects.filter(pk__in=(guest.pk, account.pk), is_active=True)
    if len(locked(both, to_delete=True)) < 2:
        return  # A double click on "Log in" got here first.
    guest.refresh_from_db()
    account.refresh_from_db()
    guest_merging.send(Player, guest=guest, account=account)
    account.refresh_from_db(fields=["notices"])  # A receiver may have left one.
    guest.jobs.update(player=account)
    account.preferences = guest.preferences | account.preferences
    account.hidden_names = sorted({*account.hidden_names, *guest.hidden_names})
    account.notices += guest.notices
    account.joined_at = min(account.joined_at, guest.joined_at)
    was_unlisted = account.is_unlisted
    # Logging in must not expose someone who was hiding, nor signing up shake off a ban. An
    # account that was there before may be someone else's in the household, so it is spared.
    account.is_unlisted |= guest.is_unlisted
    account.is_banned |= guest.is_banned and account.last_login is None
    account.save(
        update_fields=[
            "preferences",
            "hidden_names",
            "notices",
            "joined_at",
            "is_unlisted",
            "is_banned",
        ]
    )
    if guest.is_banned:
        notices.leave(account.pk, BANNED if account.is_banned else _GUEST_WAS_BANNED)
    if account.is_unlisted and not was_unlisted:
        notices.leave(account.pk, _GUEST_WAS_HIDDEN)
    guest.delete()
    player_changed.send(Player, player=account)


def export(player: Player) -> dict[str, object]:
    """Some values are iterators, which query as they are read."""
    data: dict[str, object] = {
        "player": {name: getattr(player, name) for name in _OWN_FIELDS.split()},
        "waiting_jobs": list(player.jobs.values_list("task", flat=True)),
    }
    for _receiver, more in exporting.send(Player, player=player):
        data |= cast("dict[str, object]", more)
    return data


@write()
def delete(player: Player) -> None:
    """A player with much stored is only put out of sight, and a job does the rest."""
    change(player, is_unlisted=True)
    row = Player.objects.filter(pk=player.pk, is_active=True)
    if deletion.is_small(row):
        row.delete()
    elif row.exists():
        player_leaving.send(Player, instance=player)
        EmailAddress.objects.filter(user=player).delete()
        Report.objects.filter(Q(player=player) | Q(reporter=player)).delete()
        player.jobs.all().delete()
        key = secrets.token_hex(16)  # Too short to be any cookie's hash.
        row.update(guest_key=key, **_TOMBSTONE)
        jobs.enqueue(DeletePlayer, key)
    transaction.on_commit(partial(end_sockets_of, player.pk))


class DeletePlayer(deletion.Deletion):
    name = "delete-player"

    def find(self, argument: str) -> QuerySet[Player]:
        return Player.objects.filter(guest_key=argument, is_active=False)
