"""Who is behind a request or a socket, and the cookie that remembers them."""

import hashlib
import re
import secrets
from collections.abc import Callable, Mapping
from functools import cached_property

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX as NO_PASSWORD
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.cache import patch_cache_control
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext as _

from players.devices import browsers
from players.models import Device, Player, Preferences
from players.names import guest_name, unmarked
from realtime import limits
from storage.transactions import write

GUEST_COOKIE = "guest"
FORMER_GUEST, LISTED_AS = "former_guest", "listed_as"  # Keys in the session.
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
        self.guest_key = fingerprint(token)  # This browser's own, whoever it plays as.
        self.device: Device | None = None  # If its cookie, and no log-in, opens a listed device.
        self._is_admitted = False

    @cached_property
    def player(self) -> Player | None:
        return self.account or self.guest()

    def look_up(self) -> browsers.Found:
        """Finds out whom the cookie opens, which may be an account that its guest has made."""
        found = browsers.find(self.guest_key)
        self.player, self.device = found.player, found.device
        if found.device:
            self.former_guest_id = found.device.former_guest_id
            self.account = None if found.device.player.is_guest else found.player
        return found

    @property
    def identity(self) -> str:
        """The same for all of a player's browsers and tabs."""
        if self.account:
            return str(self.account.pk)
        return str(self.device.player.guest_key) if self.device else self.guest_key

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
        """Read anew."""
        player = browsers.find(self.guest_key).player
        return player if player and player.is_guest else None

    def new_guest(self, *, for_daily: bool = False) -> Player:
        """Not saved. It counts against the limit once, however often storing it is tried."""
        if not self._is_admitted:
            try:
                limits.NEW_GUESTS.spend()
            except limits.OverLimit:
                if not for_daily:
                    raise
                limits.NEW_DAILY_GUESTS.spend()
            self._is_admitted = True
        return Player(guest_key=self.guest_key, name=self.name, password=NO_PASSWORD)

    def stored_player(self, *, for_daily: bool = False) -> Player:
        if self.player is None:
            guest = self.new_guest(for_daily=for_daily)
            fields = {"name": guest.name, "password": guest.password}
            with write():
                self.player = Player.objects.get_or_create(fields, guest_key=self.guest_key)[0]
        return self.player


def visitor_of(request: HttpRequest) -> Visitor:
    if "visitor" not in request.__dict__:
        request.__dict__["visitor"] = _identify(request)
    visitor: Visitor = request.__dict__["visitor"]
    return visitor


def _identify(request: HttpRequest) -> Visitor:
    token = guest_token(request.COOKIES) or new_token()
    user = request.__dict__.get("session_user")  # An error page may be drawn before it is set.
    if user is None:
        return Visitor(None, token)
    if user.is_authenticated:
        return Visitor(user, token, request.session.get(FORMER_GUEST, 0))
    visitor = Visitor(None, token)
    if request.__dict__["has_guest_cookie"]:
        found = visitor.look_up()
    else:  # Its token was made just now.
        visitor.player, found = None, browsers.Found(None)
    if found.waiting and browsers.must_be_told(found.waiting):
        messages.info(request, waiting_text(found.waiting))
    ended, session_key = found.ended, request.COOKIES.get(settings.SESSION_COOKIE_NAME)
    if session_key and not (ended or found.player):
        ended = Device.objects.filter(session_key=session_key, state=Device.State.OUT).first()
    if ended is None:
        return visitor
    if ended.state == Device.State.OUT:
        text = _("This device was shut out from another one, so it now plays as a new guest.")
    else:
        text = _("The password was changed, so this device now plays as a new guest.")
    messages.info(request, text)
    request.COOKIES[GUEST_COOKIE] = new_token()
    return Visitor(None, request.COOKIES[GUEST_COOKIE])


def waiting_text(device: Device) -> str:
    return _(
        "Your games have moved to %(name)s, who can let this device in under Devices on My page. "
        "Until then it plays as a new guest."
    ) % {"name": device.player.name}


def visitor_with(cookies: Mapping[str, str]) -> Visitor | None:
    """A socket cannot set a cookie, so one that brings none, or is shut out, is nobody."""
    token = guest_token(cookies)
    if session_key := cookies.get(settings.SESSION_COOKIE_NAME):
        request = HttpRequest()
        request.session = SessionStore(session_key)
        if isinstance(user := auth.get_user(request), Player):
            return Visitor(user, token or new_token(), request.session.get(FORMER_GUEST, 0))
    if token is None:
        return None
    visitor = Visitor(None, token)
    # Now, so that nobody looks it up from the event loop.
    return None if visitor.look_up().ended else visitor


class RememberVisitor:
    """Hands out the guest cookie, and makes it and a log-in last from the latest visit."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        known = guest_token(request.COOKIES)
        request.COOKIES[GUEST_COOKIE] = known or new_token()
        request.__dict__["has_guest_cookie"] = bool(known)
        request.__dict__["session_user"] = request.user
        request.__dict__["user"] = SimpleLazyObject(
            lambda: visitor_of(request).account or AnonymousUser()
        )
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
    visitor = visitor_of(request)
    player = visitor.player
    if player and player.last_seen != timezone.localdate():
        Player.objects.filter(pk=player.pk).update(last_seen=timezone.localdate())
    if visitor.device:
        browsers.note_use(visitor.device, request)
    elif request.user.is_authenticated:
        list_log_in(request)


def list_log_in(request: HttpRequest) -> None:
    """Once a day, which also renews the session, and whenever either cookie has changed."""
    key, session = fingerprint(request.COOKIES[GUEST_COOKIE]), request.session
    listed_as = [timezone.localdate().isoformat(), key, session.session_key]
    if auth.SESSION_KEY in session and session.get(LISTED_AS) != listed_as:
        former_key = session.get(LISTED_AS, listed_as)[-1]
        session[LISTED_AS] = listed_as
        browsers.note_log_in(request, key, former_key)
