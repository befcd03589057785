"""The marker that says whose a page was, and why it is no longer this browser's.

It is encrypted, so that a page reveals neither a player's id nor the hash of a cookie.
"""

import hashlib
import struct
from base64 import urlsafe_b64encode
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from players.models import Player
from players.visitors import Visitor
from storage.locks import RESTORED
from storage.models import Chore

FIELD = "whose"
_LAYOUT = struct.Struct("!?Q32s")


class Owner(NamedTuple):
    is_account: bool
    player_id: int  # 0 for a guest who wasn't stored yet.
    digest: bytes  # Of an account's password hash, or a guest's cookie.
    drawn_at: datetime

    def stored(self) -> Player | None:
        living = Player.objects.filter(is_active=True)
        if self.player_id:
            return living.filter(pk=self.player_id).first()
        return living.filter(guest_key=self.digest.hex()).first()

    def predates_a_restore(self) -> bool:
        return Chore.objects.filter(name=RESTORED, done_at__gte=self.drawn_at).exists()


class Change(NamedTuple):
    clause: str  # With no full stop, so that ", so nothing changed" can follow.
    log_in_helps: bool = False


def marker_of(visitor: Visitor) -> str:
    account, player = visitor.account, visitor.player
    digest = _password_digest(account) if account else bytes.fromhex(visitor.guest_key)
    packed = _LAYOUT.pack(account is not None, player.pk if player else 0, digest)
    return _cipher().encrypt(packed).decode()


def owner_in(marker: str) -> Owner | None:
    """None for a marker that this site didn't make."""
    try:
        is_account, player_id, digest = _LAYOUT.unpack(_cipher().decrypt(marker))
    except (InvalidToken, ValueError):
        return None
    drawn_at = datetime.fromtimestamp(_cipher().extract_timestamp(marker), UTC)
    return Owner(is_account, player_id, digest, drawn_at)


def change_since(marker: str, visitor: Visitor) -> Change | None:
    """None if the page is still the visitor's, or if there is no marker, as from a script."""
    if not marker:
        return None
    if (owner := owner_in(marker)) is None:
        return Change(_("That page had expired"))
    return None if _is_still(owner, visitor) else _explained(owner, visitor)


def why_gone(owner: Owner | None, visitor: Visitor, *, is_stored: bool) -> Change:
    """For something of the owner's, such as a game, that the visitor can no longer open."""
    if owner is None:
        return Change(_("You have logged out or deleted your data, or a backup has been restored"))
    if not is_stored:
        if owner.predates_a_restore():
            return Change(_("The site has been restored from a backup"))
        if visitor.player and _is_still(owner, visitor):
            return Change(_("The site no longer stores it"))
        if owner.stored() is None:
            return Change(_("Your data has been deleted"))
    return _explained(owner, visitor)


def _is_still(owner: Owner, visitor: Visitor) -> bool:
    """A guest who has logged in has become the account, since all that was theirs went along."""
    if not owner.player_id:
        return owner.digest.hex() == visitor.guest_key
    return owner.player_id in (visitor.player and visitor.player.pk, visitor.former_guest_id)


def _explained(owner: Owner, visitor: Visitor) -> Change:
    player, names = owner.stored(), {"name": visitor.name}
    if visitor.account:
        return Change(_("You are now logged in as %(name)s") % names)
    if player is None and owner.player_id and owner.predates_a_restore():
        return Change(_("The site has been restored from a backup"))
    if player and owner.is_account and owner.digest != _password_digest(player):
        return Change(_("Your password was changed and you were logged out"), log_in_helps=True)
    # A guest's row goes while the cookie stays when they log in, so they have logged out again.
    if (player and owner.is_account) or owner.digest.hex() == visitor.guest_key:
        return Change(_("You were logged out"), log_in_helps=True)
    if player is None and owner.player_id:
        return Change(_("Your data has been deleted"))
    return Change(_("This browser now plays as %(name)s") % names)


def _password_digest(account: Player) -> bytes:
    return hashlib.sha256(account.password.encode()).digest()


@cache
def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac(__name__, "key", algorithm="sha256").digest()))
