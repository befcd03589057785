"""Who is behind a request or a socket, and the cookie that remembers them."""

import hashlib
import re
import secrets
from collections.abc import Callable, Mapping
from functools import cached_property

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX as NO_PASSWORD
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.cache import patch_cache_control
from django.utils.functional import SimpleLazyObject

from players.models import Player, Preferences
from players.names import guest_name, unmarked
from realtime import limits
from storage import sql
from storage.transactions import write

GUEST_COOKIE = "guest"
FORMER_GUEST = "former_guest"  # A key in the session.
_TOKEN = re.compile(r"[0-9a-f]{32}")


def new_token() -> str:
    return secrets.token_hex(16)


def guest_token(cookies: Mapping[str, str]) -> str | None:
    token = cookies.get(GUEST_COOKIE, "")
    return token if _TOKEN.fullmatch(token) else None


def fingerprint(cookie: str) -> str:
    """Stands in for a cookie wherever it is stored or sent, so that a leak logs nobody in."""
    return hashlib.sha256(cookie.encode()).hexdigest()


class Visitor:
    """A guest gets a row only once there is something to keep, so crawlers cost nothing."""

    def __init__(self, account: Player | None, token: str, former_guest_id: int = 0) -> None:
        self.account = account
        self.former_guest_id = former_guest_id  # Whom this browser's log-in merged into it.
        self.guest_key = fingerprint(token)

    @cached_property
    def player(self) -> Player | None:
        return self.account or self.guest()

    @property
    def identity(self) -> str:
        """The same for all of a player's browsers and tabs."""
        return str(self.account.pk) if self.account else self.guest_key

    @property
    def name(self) -> str:
        return self.player.name if self.player else guest_name(self.guest_key)

    @property
    def plain_name(self) -> str:
        """Without the mark of a guest, to offer as a nickname."""
        return unmarked(self.name)

    @property
    def chosen_name(self) -> str:
        return self.player.chosen_name if self.player else ""

    @property
    def preferences(self) -> Preferences:
        return Preferences.from_stored(self.player.preferences if self.player else {})

    def guest(self) -> Player | None:
        return sql.first(Player.objects, "guest_key = %s", self.guest_key)

    def stored_player(self, *, for_daily: bool = False) -> Player:
        if self.player is None:
            try:
                limits.NEW_GUESTS.spend()
            except limits.OverLimit:
                if not for_daily:
                    raise
                limits.NEW_DAILY_GUESTS.spend()
            fields = {"name": self.name, "password": NO_PASSWORD}
            with write():
                self.player, _ = Player.objects.get_or_create(fields, guest_key=self.guest_key)
        return self.player


def visitor_of(request: HttpRequest) -> Visitor:
    if "visitor" not in request.__dict__:
        user = getattr(request, "user", None)  # An error page may be drawn before it is set.
        account = user if user and user.is_authenticated else None
        former = request.session.get(FORMER_GUEST, 0) if account else 0
        token = guest_token(request.COOKIES) or new_token()
        request.__dict__["visitor"] = Visitor(account, token, former)
    visitor: Visitor = request.__dict__["visitor"]
    return visitor


def visitor_with(cookies: Mapping[str, str]) -> Visitor | None:
    """A socket cannot set a cookie, so one that brings none is nobody."""
    token = guest_token(cookies)
    if session_key := cookies.get(settings.SESSION_COOKIE_NAME):
        request = HttpRequest()
        request.session = SessionStore(session_key)
        if isinstance(user := auth.get_user(request), Player):
            return Visitor(user, token or new_token(), request.session.get(FORMER_GUEST, 0))
    if token is None:
        return None
    visitor = Visitor(None, token)
    visitor.player = visitor.guest()  # Now, so that nobody looks it up from the event loop.
    return visitor


class RememberVisitor:
    """Hands out the guest cookie, and makes it and a log-in last from the latest visit."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        known = guest_token(request.COOKIES)
        request.COOKIES[GUEST_COOKIE] = known or new_token()
        outer = limits.player.set(SimpleLazyObject(lambda: visitor_of(request).identity))
        try:
            response = self.get_response(request)
        finally:
            limits.player.reset(outer)
        # Another site's form arrives without our cookie, and must not replace the guest.
        is_ours = known or request.method in ("GET", "HEAD")
        if is_ours and "visitor" in request.__dict__ and response.status_code < 500:
            _remember(request, response, request.COOKIES[GUEST_COOKIE])
        return response


def _remember(request: HttpRequest, response: HttpResponse, token: str) -> None:
    response.set_cookie(
        GUEST_COOKIE,
        token,
        max_age=settings.SESSION_COOKIE_AGE,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    patch_cache_control(response, private=True, no_cache=True)
    player = visitor_of(request).player
    if player and player.last_seen != timezone.localdate():
        Player.objects.filter(pk=player.pk).update(last_seen=timezone.localdate())
    today = timezone.localdate().isoformat()
    if request.user.is_authenticated and request.session.get("visited") != today:
        request.session["visited"] = today
