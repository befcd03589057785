"""Keeps a restore from letting back in whom a player has put out since the backup.

A player who has ended any way in gets all of theirs as the site has them now, since the new phone
or code may be the only one left.
"""

import secrets
from collections import defaultdict
from datetime import datetime
from typing import TypeVar

from django.contrib.sessions.models import Session
from django.db.models import QuerySet

from players.keys.models import Passkey, RecoveryCode
from players.models import Device, Player
from pyramide_site.models import CookiePrefix
from pyramide_site.operations.backups import FILE, SITE
from storage.locks import RESTORED
from storage.models import Chore, Heartbeat
from storage.transactions import write_to_copy

Way = TypeVar("Way", Device, Passkey, RecoveryCode)

IN, OUT = Device.State.IN, Device.State.OUT
RESTORED_TO = "restored to"  # A `Chore`, dated as the backup that was last restored.


def site_has_seen_backup() -> bool:
    """False if a restore took the site to before it: what it lacks was then lost, not revoked."""
    if _done_at(RESTORED, SITE) == _done_at(RESTORED, FILE):
        return True
    made_at, restored_to = _made_at(), _done_at(RESTORED_TO, SITE)
    return made_at is None or (restored_to is not None and made_at <= restored_to)


def carry_over(*, has_seen_backup: bool) -> None:
    """Into the `FILE` database, while play is stopped."""
    with write_to_copy(FILE):
        Chore.objects.using(FILE).update_or_create(
            name=RESTORED_TO, defaults={"done_at": _made_at()}
        )
        if CookiePrefix.objects.using(FILE).get().text != CookiePrefix.stored():
            return
        if has_seen_backup:
            before, now = _ways_in(FILE), _ways_in(SITE)
            for id_now, id_before in _same_players().items():
                if before[id_before] - now[id_now]:
                    then = Player.objects.using(FILE).get(pk=id_before)
                    _copy_ways_in(Player.objects.get(pk=id_now), then)
        for device in Device.objects.filter(state=OUT).exclude(key=None):
            _shut_out(str(device.key))


def _done_at(name: str, database: str) -> datetime | None:
    return Chore.objects.using(database).filter(name=name).values_list("done_at", flat=True).first()


def _made_at() -> datetime | None:
    return Heartbeat.objects.using(FILE).values_list("at", flat=True).first()


def _ways_in(database: str) -> defaultdict[int, set[tuple[object, ...]]]:
    ways = defaultdict[int, set[tuple[object, ...]]](set)
    for rows in (
        Player.objects.values_list("pk", "guest_key", "password"),
        Device.objects.filter(state=IN).values_list("player", "key", "session_key"),
        Passkey.objects.values_list("player", "credential_id"),
        RecoveryCode.objects.values_list("player", "digest"),
    ):
        for player_id, *way in rows.using(database):
            ways[player_id].add(tuple(way))
    return ways


def _same_players() -> dict[int, int]:
    """From ids in the site to ids in the backup. They differ for a guest who has signed up."""
    players = Player.objects.filter(is_active=True)
    before = dict(players.using(FILE).values_list("pk", "joined_at"))
    now = dict(players.values_list("pk", "joined_at"))
    # A copy of the site may have given an id to someone else. A merge keeps the earlier date.
    by_date = {joined_at: pk for pk, joined_at in before.items()}
    same = {}
    for pk, joined_at in now.items():
        if joined_at in by_date and pk in before:
            same[pk] = pk
        elif joined_at in by_date and by_date[joined_at] not in now:
            same[pk] = by_date[joined_at]
    return same


def _copy_ways_in(now: Player, then: Player) -> None:
    devices = list(now.devices.all())
    sessions = Session.objects.filter(pk__in=[each.session_key for each in devices])
    Session.objects.using(FILE).filter(pk__in=then.devices.values("session_key")).delete()
    if then.is_guest:
        for device in devices:  # With no account to log in to, their cookies open the guest.
            if device.state == IN and device.seal != now.seal:
                device.state = OUT
            device.session_key = device.seal = ""
        if then.guest_key not in {now.guest_key, *(d.key for d in devices if d.state == IN)}:
            _end_first_cookie(str(then.guest_key))
    else:
        Player.objects.using(FILE).filter(pk=then.pk).update(password=now.password)
        Session.objects.using(FILE).bulk_create(sessions, ignore_conflicts=True)
    _replace(Device, "key", devices, then)
    _replace(Passkey, "credential_id", list(now.passkeys.all()), then)
    _replace(RecoveryCode, "digest", list(RecoveryCode.objects.filter(player=now)), then)


def _replace(model: type[Way], unique: str, rows: list[Way], player: Player) -> None:
    stored = QuerySet[Way](model, using=FILE)
    stored.filter(player=player).delete()
    stored.filter(**{f"{unique}__in": [getattr(row, unique) for row in rows]}).delete()
    for row in rows:
        row.player_id = player.pk
    stored.bulk_create(rows, ignore_conflicts=True)


def _shut_out(key: str) -> None:
    """Whomever it opened then, such as a guest who has since logged in to an older account."""
    device = Device.objects.using(FILE).filter(key=key)
    Session.objects.using(FILE).filter(pk__in=device.values("session_key")).delete()
    device.update(state=OUT, name="")
    if not Player.objects.filter(guest_key=key).exists():  # Or it has played on as its own guest.
        _end_first_cookie(key)


def _end_first_cookie(key: str) -> None:
    Player.objects.using(FILE).filter(guest_key=key).update(guest_key=secrets.token_hex(32))
