"""Storing a password, and limiting guesses at it from any address and under any `Host`."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from players.models import Player
from players.sockets import end_sockets_of
from players.visitors import fingerprint
from realtime import limits

T = TypeVar("T")

MOST_WRONG, WINDOW_S = 5, 300


def limited(username: str, check_password: Callable[[], T]) -> T:
    """Wrong guesses are counted by the password's hash, so a new password starts afresh."""
    limits.WRONG_PASSWORDS.require_some_left()
    stored = Player.objects.filter(username=username).values_list("password", flat=True).first()
    key = f"guesses:{fingerprint(stored or username)}"
    was_wrong = False
    # Counted first and given back after, so that guesses sent at once can't all get in.
    count = cache.count(key, WINDOW_S)  # type: ignore[attr-defined]
    try:
        if count > MOST_WRONG:
            raise ValidationError(
                _("Too many failed login attempts. Wait five minutes, or get a new password.")
            )
        result = check_password()
        if was_wrong := not result:
            limits.WRONG_PASSWORDS.spend()
        return result
    finally:
        if not was_wrong:
            _give_back(key)


def _give_back(key: str) -> None:
    # If the window has just ended, there is no key, or Redis makes one that would never expire.
    with suppress(ValueError):
        if cache.incr(key, -1) < 0:
            cache.delete(key)


def store(user: Any, hashed: str) -> None:
    user.password = hashed
    # Hashing is slow, so saving the whole row could undo a ban or a deletion made meanwhile.
    Player.objects.filter(pk=user.pk).update(password=hashed)
    end_sockets_of(user.pk)  # The other browsers are logged out, and their boards must be too.
