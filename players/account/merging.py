"""A guest who signs up or logs in takes everything along."""

from django.db import transaction

from players.models import Player
from players.signals import guest_merging, player_changed


@transaction.atomic
def merge(guest: Player, account: Player) -> None:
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
    account.save(update_fields=["preferences", "is_unlisted", "is_banned"])
    guest.delete()
    player_changed.send(Player, player=account)
