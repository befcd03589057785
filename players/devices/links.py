"""The link and the typed code by which another browser becomes a player, once."""

import re
import secrets
import unicodedata
from datetime import timedelta

from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.crypto import salted_hmac

from players.devices import browsers
from players.models import DeviceLink, Player
from players.sockets import LiveSocket
from players.visitors import fingerprint
from realtime import limits
from realtime.live import Drawing
from storage.transactions import write

GOOD_FOR = timedelta(minutes=10)
EXPLAINED_FOR = timedelta(days=7)  # For so long, a dead one says that it is used or has expired.
TOKEN = "[0-9a-f]{32}"
# No vowels, so it spells nothing, and no letter that passes for a digit.
ALPHABET, CODE_LENGTH = "0123456789BCDFGHJKMNPQRSTVWXZ", 8
_LOOK_ALIKES = str.maketrans("OØIL", "0011")
_GUESSES = (limits.WRONG_DEVICE_CODES, limits.WRONG_DEVICE_CODES_IN_ALL)


def make(player: Player, key: str, device_name: str) -> str:
    """Returns its token. It takes the place of any that the same browser has made."""
    limits.DEVICE_LINKS.spend()
    token, now = secrets.token_hex(16), timezone.now()
    with write(player):
        browsers.list_first(player, device_name)
        browsers.unused_links(player).filter(made_by=key).update(expires_at=now)
        forgotten().filter(player=player).delete()
        player.device_links.create(
            token_hash=fingerprint(token),
            code_hash=_code_hash(code_of(token)),
            made_by=key,
            seal=player.seal,
            expires_at=now + GOOD_FOR,
        )
        browsers.announce(player)
    return token


def code_of(token: str) -> str:
    number = int(fingerprint(f"code {token}"), 16)
    base = len(ALPHABET)
    return "".join(ALPHABET[number // base**place % base] for place in range(CODE_LENGTH))


def read(typed: str) -> str:
    """A pasted link's token, or a code as people type it. Empty if it can be neither."""
    if token := re.search(TOKEN, typed):
        return token[0]
    plain = unicodedata.normalize("NFKC", typed).upper().translate(_LOOK_ALIKES)
    code = "".join(filter(str.isalnum, plain))
    return code if len(code) == CODE_LENGTH and code.isascii() else ""


def find(secret: str) -> DeviceLink | None:
    """By token or by code. Only a code is short enough to guess, so only those are counted."""
    links = DeviceLink.objects.select_related("player")
    if re.fullmatch(TOKEN, secret):
        return links.filter(token_hash=fingerprint(secret)).first()
    for limit in _GUESSES:
        limit.require_some_left()
    if (link := links.filter(code_hash=_code_hash(secret)).first()) is None:
        for limit in _GUESSES:
            limit.spend()
    return link


def use(link: DeviceLink) -> bool:
    """True for one caller only. Call it with the player locked."""
    unused = browsers.unused_links(link.player)
    return bool(
        unused.filter(pk=link.pk, player__password=link.player.password).update(
            used_at=timezone.now()
        )
    )


def forgotten() -> QuerySet[DeviceLink]:
    return DeviceLink.objects.filter(expires_at__lt=timezone.now() - EXPLAINED_FOR)


def _code_hash(code: str) -> str:
    """Keyed, since a plain hash of so short a code could be reversed from a leaked table."""
    return salted_hmac("players.device_links", code, algorithm="sha256").hexdigest()


class LinkSocket(LiveSocket):
    """Tells the page that shows a link when it has been used or has expired."""

    def draw(self) -> Drawing:
        links = self.player.device_links if self.player else DeviceLink.objects.none()
        if (link := links.filter(pk=self.route["number"]).first()) is None:
            return Drawing(dismissed=[self])
        html = render_to_string("devices/add.html#state", {"made": link})
        until = link.expires_at if link.is_open else None
        return Drawing({self: {"link-state": html}}, [browsers.topic(link.player_id)], until)
