"""What happens to everything stored about a player: changed, merged, exported or deleted."""

from typing import cast

from django.db import IntegrityError, transaction
from django.utils.translation import gettext_noop

from players import notices
from players.models import Player
from players.signals import exporting, guest_merging, player_changed
from players.visitors.sockets import end_sockets_of

_OWN_FIELDS = """
    name username hidden_names email joined_at last_seen is_unlisted is_banned preferences notices
"""
_DELETE_TRIES = 3

BANNED = gettext_noop("A moderator has taken you off the public lists and out of clubs.")
_GUEST_WAS_BANNED = gettext_noop(
    "A moderator had banned the guest in this browser, so that guest’s results stay off the lists."
)
_GUEST_WAS_HIDDEN = gettext_noop(
    "You were hidden from the lists, so your account is now hidden too. See Privacy."
)


@transaction.atomic
def change(player: Player, **fields: object) -> None:
    """The one way to change what others see of a player, so that every list follows."""
    Player.objects.lock(pk=player.pk)
    if not Player.objects.filter(pk=player.pk).exists():
        return  # Deleted meanwhile, from another tab.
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
    guest.refresh_from_db()
    account.refresh_from_db()
    guest_merging.send(Player, guest=guest, account=account)
    account.refresh_from_db(fields=["notices"])  # A receiver may have left one.
    guest.jobs.update(player=account)
    account.preferences = guest.preferences | account.preferences
    account.hidden_names = sorted({*account.hidden_names, *guest.hidden_names})
    account.notices += guest.notices
    was_unlisted = account.is_unlisted
    # Logging in must not expose someone who was hiding, nor signing up shake off a ban. An
    # account that was there before may be someone else's in the household, so it is spared.
    account.is_unlisted |= guest.is_unlisted
    account.is_banned |= guest.is_banned and account.last_login is None
    account.save(
        update_fields=["preferences", "hidden_names", "notices", "is_unlisted", "is_banned"]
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


def delete(player: Player) -> None:
    """Does nothing more if the player is already gone."""
    for tries_left in reversed(range(_DELETE_TRIES)):
        try:
            with transaction.atomic():
                change(player, is_unlisted=True)
                Player.objects.filter(pk=player.pk).delete()
            break
        except IntegrityError:  # On PostgreSQL, an open board stored a move meanwhile.
            if not tries_left:
                raise
    end_sockets_of(player.pk)
