"""A player's passkeys and recovery code: merged, exported and deleted."""

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext_noop

from players import notices
from players.keys.models import Passkey, RecoveryCode
from players.models import Player

# For a query of players: those who can come back without a cookie or a password.
HAS_A_KEY = Q(Exists(Passkey.objects.filter(player=OuterRef("pk"), is_waiting=False))) | Q(
    Exists(RecoveryCode.objects.filter(player=OuterRef("pk")))
)

_PASSKEYS_WAIT = gettext_noop(
    "%(name)s had a passkey. It opens nothing until you let it in under Devices on My page."
)
_CODE_ENDED = gettext_noop("The recovery code for %(name)s no longer works.")
_STILL_OPEN = gettext_noop(
    "A new password doesn’t stop your passkeys or recovery code. Check them under Devices on "
    "My page."
)


def has_a_key(player: Player) -> bool:
    return Player.objects.filter(HAS_A_KEY, pk=player.pk).exists()


def merge(guest: Player, account: Player) -> None:
    """A player who was there before may be someone else, so nothing of the guest's opens them."""
    passkeys, code = guest.passkeys.all(), RecoveryCode.objects.filter(player=guest)
    if account.is_signing_up:
        passkeys.update(player=account)
        code.update(player=account)
        return
    if passkeys.update(player=account, is_waiting=True):
        notices.leave(account.pk, _PASSKEYS_WAIT, name=guest.name)
    if code.delete()[0]:
        notices.leave(account.pk, _CODE_ENDED, name=guest.name)


def follow_new_password(account: Player) -> None:
    """Whoever knew the old one may have made a key. Ending them all would lock owners out."""
    if has_a_key(account):
        notices.leave(account.pk, _STILL_OPEN)


def export(player: Player) -> dict[str, object]:
    passkeys = player.passkeys.values("name", "host", "is_waiting", "added_at", "used_at")
    code = RecoveryCode.objects.filter(player=player).values("made_at", "used_at")
    return {"passkeys": list(passkeys), "recovery_code": code.first()}


def delete(player: Player) -> None:
    player.passkeys.all().delete()
    RecoveryCode.objects.filter(player=player).delete()
