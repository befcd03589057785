"""A guest who signs up or logs in takes everything along."""

from django.db import transaction
from django.dispatch import Signal

from players.models import Player

# Sent inside the transaction, with `guest` and `account`. Whatever still belongs to the guest
# afterwards is deleted.
guest_merging = Signal()


@transaction.atomic
def merge(guest: Player, account: Player) -> None:
    locked = Player.objects.select_for_update().filter(pk__in=(guest.pk, account.pk))
    if len(locked.order_by("pk")) < 2:
        return  # A double click on "Log in" got here first.
    guest_merging.send(Player, guest=guest, account=account)
    account.preferences = guest.preferences | account.preferences
    account.save(update_fields=["preferences"])
    guest.delete()
