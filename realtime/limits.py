"""Every limit on what a visitor may use, and the one way of refusing. See docs/settings.md.

The figures for an address leave room for a whole school behind one.
"""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from realtime import metrics

# Whose request or socket is being served. Empty in a command, which nothing limits.
address: ContextVar[str] = ContextVar("address", default="")
# The same caller's identity. It may be lazy, since finding it can take a query.
player: ContextVar[object] = ContextVar("player", default="")

SHARES, LEAST_SHARE = 5, 10

ALL: dict[str, "Limit"] = {}


def current_player() -> str:
    return str(player.get())


class OverLimit(Exception):
    def __init__(self, limit: "Limit") -> None:
        super().__init__(limit.name)
        self.limit = limit
        self.as_http: dict[str, Any] = {"status": 429, "headers": {"Retry-After": limit.window_s}}
        metrics.REFUSALS.labels(limit.name).inc()

    @property
    def text(self) -> str:
        return str(self.limit.refusal)


class Limit:
    """A ceiling on one thing's size."""

    window_s = 5  # How long to wait before trying again.

    def __init__(self, name: str, default: int, refusal: Promise) -> None:
        self.name, self.default, self.refusal = name, default, refusal
        ALL[name] = self

    @property
    def most(self) -> int:
        most: int = settings.LIMITS.get(self.name, self.default)
        return most

    def check(self, amount: int) -> None:
        if amount > self.most:
            raise OverLimit(self)


class AtOnce(Limit):
    """How many may be open at one time, in each process."""

    def __init__(self, name: str, default: int, refusal: Promise) -> None:
        super().__init__(name, default, refusal)
        self._held: Counter[str] = Counter()

    def hold(self, holder: str) -> AbstractContextManager[None]:
        self.check(self._held[holder] + 1)
        return counted(self._held, holder)


@contextmanager
def counted(counts: Counter[Any], key: object) -> Iterator[None]:
    """Counts the key for as long as the block lasts, and leaves no count of zero behind."""
    counts[key] += 1
    try:
        yield
    finally:
        counts[key] -= 1
        if not counts[key]:
            del counts[key]


class Rate(Limit):
    """How many the caller may use in a window of time, over all processes."""

    def __init__(self, name: str, default: int, window_s: int, refusal: Promise) -> None:
        super().__init__(name, default, refusal)
        self.window_s = window_s

    def spend(self) -> None:
        """Asks the cache, so call it from a thread."""
        for key, most in self._counters():
            if cache.count(key, self.window_s) > most:  # type: ignore[attr-defined]
                raise OverLimit(self)

    def require_some_left(self) -> None:
        """Spends nothing, for a limit that counts only failures."""
        if any(cache.get(key, 0) >= most for key, most in self._counters()):
            raise OverLimit(self)

    def _counters(self) -> Iterator[tuple[str, int]]:
        """By player, from whatever address."""
        if identity := current_player():
            yield f"limit:{self.name}:{identity}", self.most


class PerAddress(Rate):
    """Each player may use only a share, and what their share refuses costs the others nothing."""

    def _counters(self) -> Iterator[tuple[str, int]]:
        if address.get():
            if identity := current_player():
                yield f"share:{self.name}:{identity}", max(self.most // SHARES, LEAST_SHARE)
            yield f"limit:{self.name}:{address.get()}", self.most


class PerAddressAlone(Rate):
    """For what a chat's server fetches, which is no player and must not be taken for one."""

    def _counters(self) -> Iterator[tuple[str, int]]:
        if address.get():
            yield f"limit:{self.name}:{address.get()}", self.most


class InAll(Rate):
    """For the whole site, whoever calls."""

    def _counters(self) -> Iterator[tuple[str, int]]:
        yield f"limit:{self.name}", self.most


class Allowance:
    """One socket's message rate: a steady flow, with room for a burst of resent inputs."""

    def __init__(self) -> None:
        self._rate, self._burst = MESSAGES_PER_SECOND.most, MESSAGE_BURST.most
        self._left, self._at = float(self._burst), time.monotonic()

    def spend(self) -> None:
        now = time.monotonic()
        self._left = min(self._burst, self._left + (now - self._at) * self._rate) - 1
        self._at = now
        if self._left < 0:
            raise OverLimit(MESSAGES_PER_SECOND)

    @property
    def is_flooding(self) -> bool:
        """A second burst has followed the first, refusals and all."""
        return self._left < -self._burst


_TOO_FAST = _("That was too quick for us. Your moves are sent again in a moment.")
_TOO_MANY_TABS = _("Too many games are open at once. Close a few tabs.")
_TOO_MUCH = _("That was a lot at once. Wait a minute and try again.")
_MANY_GUESTS = _("Many new players have come from your network. Try again shortly.")
_SOLVER_BUSY = _("The table is very busy. Try again shortly; it cost you nothing.")

MESSAGE_SIZE = Limit("MESSAGE_SIZE", 512, _("That message was too long, so nothing has changed."))
MESSAGES_PER_SECOND = Limit("MESSAGES_PER_SECOND", 50, _TOO_FAST)
MESSAGE_BURST = Limit("MESSAGE_BURST", 300, _TOO_FAST)
MOVES_PER_GAME = Limit(
    "MOVES_PER_GAME",
    10_000,
    _("This game has had all the moves that one can. Give up, or start a new one."),
)
SOLVER_QUEUE = Limit("SOLVER_QUEUE", 200, _SOLVER_BUSY)
DEAL_QUEUE = Limit("DEAL_QUEUE", 2, _SOLVER_BUSY)
PAR_QUEUE = Limit("PAR_QUEUE", 20, _SOLVER_BUSY)
COACH_QUEUE = Limit("COACH_QUEUE", 50, _SOLVER_BUSY)
SOCKETS_PER_PLAYER = AtOnce("SOCKETS_PER_PLAYER", 30, _TOO_MANY_TABS)
SOCKETS_PER_ADDRESS = AtOnce("SOCKETS_PER_ADDRESS", 2000, _TOO_MANY_TABS)
NEW_GUESTS = PerAddress("NEW_GUESTS", 500, 600, _MANY_GUESTS)
# For today's daily, once those are used up. The window is so short that nobody is shut out, and a
# script that makes up cookies still can't fill the disk any faster than with new games.
NEW_DAILY_GUESTS = PerAddress("NEW_DAILY_GUESTS", 30, 10, _MANY_GUESTS)
NEW_GAMES = PerAddress(
    "NEW_GAMES", 2000, 600, _("Many games have been started from your network. Try again shortly.")
)
SIGN_UPS = PerAddress("SIGN_UPS", 120, 60, _TOO_MUCH)
LOG_INS = PerAddress("LOG_INS", 240, 60, _TOO_MUCH)
WRONG_PASSWORDS = PerAddress("WRONG_PASSWORDS", 60, 60, _TOO_MUCH)
PASSWORD_RESETS = PerAddress("PASSWORD_RESETS", 40, 60, _TOO_MUCH)
WRONG_RECOVERY_CODES = PerAddress(
    "WRONG_RECOVERY_CODES",
    50,
    600,
    _("Many wrong recovery codes have been tried. Try again in ten minutes."),
)
PASSKEYS_PER_PLAYER = Limit(
    "PASSKEYS_PER_PLAYER", 20, _("You have as many passkeys as one can. Remove one first.")
)
ACCOUNT_CHANGES = PerAddress("ACCOUNT_CHANGES", 20, 60, _TOO_MUCH)
DEVICE_LINKS = Rate(
    "DEVICE_LINKS", 20, 600, _("You have made many links. Try again in ten minutes.")
)
_WRONG_CODES = _("Many wrong codes have been tried. Wait ten minutes, or use the link or QR code.")
WRONG_DEVICE_CODES = PerAddress("WRONG_DEVICE_CODES", 50, 600, _WRONG_CODES)
WRONG_DEVICE_CODES_IN_ALL = InAll("WRONG_DEVICE_CODES_IN_ALL", 2000, 600, _WRONG_CODES)
DOWNLOADS = Rate(
    "DOWNLOADS", 5, 600, _("You have just downloaded your data. Try again in ten minutes.")
)
REPORTS = Rate("REPORTS", 10, 86_400, _("You have reported as many names as one can in a day."))
# Whoever clears their cookies is a new player.
REPORTS_PER_ADDRESS = PerAddress(
    "REPORTS_PER_ADDRESS",
    100,
    3600,
    _("Many names have been reported from your network. Try again in an hour."),
)
CLUB_MEMBERS = Limit("CLUB_MEMBERS", 100, _("The club is full."))
CLUBS_PER_PLAYER = Limit(
    "CLUBS_PER_PLAYER", 20, _("You are in as many clubs as one can be. Leave one first.")
)
CLUB_EVENTS = Rate(
    "CLUB_EVENTS", 10, 600, _("You have invited your clubs many times. Try again in ten minutes.")
)
# The first keeps one person from using up what the whole office has.
WRONG_CLUB_CODES = Rate(
    "WRONG_CLUB_CODES",
    10,
    600,
    _("You have tried many wrong codes. Wait ten minutes, or use the club’s link."),
)
WRONG_CLUB_CODES_PER_ADDRESS = PerAddress(
    "WRONG_CLUB_CODES_PER_ADDRESS",
    150,
    600,
    _("Many wrong codes have come from your network. Wait ten minutes, or use the club’s link."),
)
NEW_ROOMS = PerAddress(
    "NEW_ROOMS", 500, 600, _("Many races have been made from your network. Try again shortly.")
)
ROOM_ACTIONS = PerAddress("ROOM_ACTIONS", 1200, 60, _TOO_MUCH)
SOLVER_JOBS = PerAddress("SOLVER_JOBS", 2000, 60, _SOLVER_BUSY)
PICTURES = PerAddressAlone("PICTURES", 40, 60, _TOO_MUCH)
PICTURES_IN_ALL = InAll("PICTURES_IN_ALL", 160, 60, _TOO_MUCH)
