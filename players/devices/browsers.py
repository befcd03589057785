"""A player's browsers: whom a cookie opens, and how one is added, listed and shut out."""

import hashlib
from datetime import timedelta
from typing import NamedTuple, cast

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import get_random_string

from players.models import Device, DeviceLink, Player, device_left
from realtime.hub import hub
from storage.transactions import write

IN, WAITING, OUT = Device.State.IN, Device.State.WAITING, Device.State.OUT
LONGEST_USER_AGENT, LONGEST_NAME = 400, 60

# One query, so that a guest with one device and a newcomer pay nothing for others' devices.
_BY_KEY = """
    SELECT *, 0 AS by_device FROM players_player WHERE guest_key = %s
    UNION ALL
    SELECT *, 1 FROM players_player WHERE id = (SELECT player_id FROM players_device WHERE key = %s)
"""


class Found(NamedTuple):
    """What a guest cookie stands for."""

    player: Player | None
    device: Device | None = None  # The row by which it opens that player, if it needs one.
    waiting: Device | None = None
    ended: Device | None = None  # It is shut out, and the cookie must open nothing again.


def find(key: str) -> Found:
    rows = {vars(row)["by_device"]: row for row in Player.objects.raw(_BY_KEY, [key, key])}
    own, listed = rows.get(0), rows.get(1)
    device = Device.objects.filter(key=key, player=listed).first() if listed else None
    if listed is None or device is None:
        return Found(own)
    device.player = listed
    if device.state == WAITING:
        return Found(own, waiting=device)
    has_ended = device.state == OUT or device.seal != listed.seal
    if not (has_ended or device.session_key):
        return Found(listed, device)
    if own and own != listed:  # It has played on as a guest of its own.
        return Found(own)
    return Found(None, ended=device if has_ended else None)


def browser_topic(cookie_hash: str) -> str:
    return f"browser:{cookie_hash}"


def topic(player_id: int) -> str:
    """Announces a change to the player's devices or links."""
    return f"devices:{player_id}"


def announce(player: Player) -> None:
    hub.publish_from_thread(topic(player.pk))


def name_of(request: HttpRequest) -> str:
    """Such as "iPhone · Safari". Nothing else of the header is kept."""
    if not (agent := request.headers.get("User-Agent", "")[:LONGEST_USER_AGENT]):
        return ""
    import ua_parser  # Slow to load, and seldom needed.

    seen = ua_parser.parse(agent)
    system = seen.os.family if seen.os else ""
    if seen.device and seen.device.brand == "Apple":
        system = seen.device.family
    browser = seen.user_agent.family if seen.user_agent else ""
    words = [word for word in browser.split() if word not in ("Mobile", "iOS", "UI/WKWebView")]
    name = " · ".join(filter(None, [system, " ".join(words)]))
    return "".join(filter(str.isprintable, name))[:LONGEST_NAME]


def listed(player: Player) -> QuerySet[Device]:
    """Those that open the player, and those that wait."""
    works = Q(state=IN, seal=player.seal) & (Q(session_key="") | Q(_has_session()))
    return player.devices.filter(works | Q(state=WAITING)).order_by("-last_used", "-pk")


def _has_session() -> Exists:
    living = Session.objects.filter(expire_date__gt=timezone.now())
    return Exists(living.filter(pk=OuterRef("session_key")))


def first_of(guest: Player, name: str = "") -> Device:
    """The browser that a guest began in, unsaved."""
    dates = {"added_at": guest.joined_at, "last_used": guest.last_seen}
    return Device(player=guest, key=guest.guest_key, name=name, **dates)


def list_first(player: Player, name: str = "") -> None:
    """Before a guest gets a second device. Call it with the player locked."""
    if player.is_guest and not player.devices.filter(state=IN).exists():
        Device.objects.filter(key=player.guest_key).delete()  # It waited for another player.
        first_of(player, name).save()
        # Its sockets come back as ones that check for a shutting out that they have missed.
        hub.publish_from_thread(browser_topic(str(player.guest_key)))


def note_use(device: Device, request: HttpRequest) -> None:
    name = device.name or name_of(request)
    if (device.last_used, device.name) != (timezone.localdate(), name):
        Device.objects.filter(pk=device.pk).update(last_used=timezone.localdate(), name=name)


def note_log_in(request: HttpRequest, key: str, former_session_key: str) -> None:
    account, session_key = cast("Player", request.user), request.session.session_key or ""
    sessions = {session_key, former_session_key} - {""}
    name = name_of(request)
    with write(Player(pk=account.pk)):
        if not Player.objects.filter(pk=account.pk, is_active=True).exists():
            return
        same = list(Device.objects.filter(Q(key=key) | Q(session_key__in=sessions)))
        own = [each for each in same if each.player_id == account.pk]
        device = own[0] if own else Device(player_id=account.pk)
        Device.objects.filter(pk__in=[each.pk for each in same if each != device]).delete()
        device.key, device.session_key, device.seal = key, session_key, account.seal
        device.state, device.name, device.last_used = IN, name, timezone.localdate()
        device.save()
        announce(account)


def must_be_told(waiting: Device) -> bool:
    """True once a day, for a device that waits."""
    if waiting.knows_it_waits and waiting.last_used == timezone.localdate():
        return False
    Device.objects.filter(pk=waiting.pk).update(knows_it_waits=True, last_used=timezone.localdate())
    return True


def shut_out(player: Player, device: Device) -> None:
    with write(player):
        player.devices.filter(pk=device.pk).update(state=OUT, name="")
        # A guest's first cookie is also in their own row, where it must stop opening them.
        if device.key:
            unknown = hashlib.sha256(get_random_string(32).encode()).hexdigest()
            Player.objects.filter(pk=player.pk, guest_key=device.key).update(guest_key=unknown)
            part(player, device.key)
        if device.session_key:
            Session.objects.filter(pk=device.session_key).delete()
            session_hash = hashlib.sha256(device.session_key.encode()).hexdigest()
            hub.publish_from_thread(browser_topic(session_hash))
        announce(player)


def log_out(account: Player, key: str, session_key: str | None) -> None:
    with write(Player(pk=account.pk)):
        account.devices.filter(Q(key=key) | Q(session_key=session_key or None)).delete()
        part(account, key)
        announce(account)


def follow_new_password(account: Player, kept: str) -> None:
    """The others' seals no longer fit, which is what shuts them out."""
    with write(Player(pk=account.pk)):
        for device in account.devices.filter(state=IN).exclude(key=None):
            if device.key == kept:
                account.devices.filter(pk=device.pk).update(seal=account.seal)
            else:
                part(account, str(device.key))


def part(player: Player, key: str) -> None:
    """Ends what a browser had going as this player: its links, its sockets and its reminders."""
    unused_links(player).filter(made_by=key).update(expires_at=timezone.now())
    device_left.send(Device, player_id=player.pk, key=key)
    hub.publish_from_thread(browser_topic(key))


def unused_links(player: Player) -> QuerySet[DeviceLink]:
    return player.device_links.filter(used_at=None, expires_at__gt=timezone.now())


def abandoned() -> QuerySet[Device]:
    """Those whose cookie has expired, so that there is nobody left to let in or to tell."""
    since = timezone.localdate() - timedelta(seconds=settings.SESSION_COOKIE_AGE)
    return Device.objects.filter(last_used__lt=since).exclude(state=IN, player__username=None)
