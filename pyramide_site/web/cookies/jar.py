"""One request's cookies: which are this site's, and which the response may write.

A cookie has an own name, which begins with the site's prefix, and a plain one. Under the plain
name may lie what version 0.1 set, our copy for scripts, a script's choice or another site's cookie.
"""

import re
from collections.abc import Iterable, Iterator

from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone

from players.models import Player
from players.visitors.visitor import GUEST_COOKIE as GUEST
from players.visitors.visitor import fingerprint, guest_token
from pyramide_site.models import CookiePrefix

SESSION: str = settings.SESSION_COOKIE_NAME
CSRF: str = settings.CSRF_COOKIE_NAME
LANGUAGE: str = settings.LANGUAGE_COOKIE_NAME
NAMES = (GUEST, SESSION, CSRF, LANGUAGE, "messages")
COPIED = (GUEST, SESSION, CSRF)
# The `csrftoken` that we set. Django sites adopt each other's, so an equal value proves nothing.
CSRF_COPY = "csrfcopy"
# What a copy replaced, for another instance that has yet to carry it over.
EARLIER = f"{CookiePrefix.FAMILY}earlier_"
_WORD = re.compile("[A-Za-z0-9-]{1,64}")
_SESSION_KEY = re.compile("[a-z0-9]{32}")
_CSRF_TOKEN = re.compile("([A-Za-z0-9]{32}){1,2}")

Headers = Iterable[tuple[bytes, bytes]]


class Jar:
    def __init__(self, prefix: str, headers: Headers) -> None:
        self._prefix = prefix
        self._sent = dict(_cookies_in(headers))
        self._is_script = not dict(headers).get(b"user-agent", b"").startswith(b"Mozilla/")
        # By plain name, as the site is to see them.
        self.values = {name: value for name in NAMES if (value := self._own(name))}
        self._inherit()

    def _own(self, name: str) -> str:
        return self._sent.get(self._prefix + name, "")

    def _plain(self, name: str) -> str:
        return self._sent.get(name, "")

    def _of_any_instance(self, name: str) -> set[str]:
        return {
            value
            for key, value in self._sent.items()
            if key.startswith(CookiePrefix.FAMILY) and key.endswith(f"_{name}")
        }

    def _inherit(self) -> None:
        if _CSRF_TOKEN.fullmatch(self._plain(CSRF)):
            self.values.setdefault(CSRF, self._plain(CSRF))
        if self._own(GUEST):
            if self._is_script and self._is_unclaimed_guest():
                self.values[GUEST] = self._plain(GUEST)
            return
        # Only at the first visit. A later `django_language` is another site's.
        if language := self._plain(LANGUAGE):
            self.values.setdefault(LANGUAGE, language)
        is_copy = not self._is_unclaimed_guest()
        if guest := (is_copy and self._plain(EARLIER + GUEST)) or guest_token(self._sent):
            self.values[GUEST] = guest

    def _is_unclaimed_guest(self) -> bool:
        """Whether the plain cookie holds a token that no instance has under another name."""
        token = guest_token(self._sent)
        return token is not None and token not in self._of_any_instance(GUEST)

    def _doubtful_sessions(self) -> list[str]:
        own = self._own(SESSION)
        keys = [self._plain(SESSION), "" if own else self._plain(EARLIER + SESSION)]
        return [key for key in keys if key != own and _SESSION_KEY.fullmatch(key)]

    def _is_guest_doubtful(self) -> bool:
        return self._is_unclaimed_guest() and self._plain(GUEST) != self.values.get(GUEST)

    @property
    def has_doubts(self) -> bool:
        return bool(self._doubtful_sessions()) or self._is_guest_doubtful()

    def settle_doubts(self) -> None:
        """A plain cookie is ours if the database has its session or its guest."""
        live = Session.objects.filter(expire_date__gt=timezone.now())
        for key in self._doubtful_sessions():
            if live.filter(pk=key).exists():
                self.values[SESSION] = key
                break
        if self._is_guest_doubtful() and Player.objects.guest(fingerprint(self._plain(GUEST))):
            self.values[GUEST] = self._plain(GUEST)

    def header(self) -> bytes:
        others = {name: value for name, value in self._sent.items() if name not in NAMES}
        return "; ".join(map("=".join, (others | self.values).items())).encode("latin-1")

    def other_csrf_tokens(self) -> set[str]:
        """Those that a script or a page may have read from a cookie instead of ours."""
        own = self.values.get(CSRF, "")
        tokens = {self._plain(CSRF), *self._of_any_instance(CSRF)} - {own}
        return set(filter(_CSRF_TOKEN.fullmatch, tokens)) if _CSRF_TOKEN.fullmatch(own) else set()

    def renamed(self, lines: list[str], method: str) -> Iterator[str]:
        """The Set-Cookie lines to send in place of the site's."""
        by_name = {line.partition("=")[0]: line for line in lines}
        # Another site's form arrives without cookies, so we can't see what a copy would replace.
        is_blind = method == "POST" and not self._sent and not self._is_script
        for name, line in by_name.items():
            yield self._prefix + line if name in NAMES else line
            if name in COPIED and not is_blind:
                yield from self._copy(name, line)
        if GUEST in by_name:  # A page, which no shared cache keeps, carries the rest over.
            for name, value in self.values.items():
                if name not in by_name and value != self._own(name) and _WORD.fullmatch(value):
                    yield _line(self._prefix + name, value, is_hidden=name == SESSION)

    def _copy(self, name: str, line: str) -> Iterator[str]:
        plain, value = self._plain(name), line.partition(";")[0].partition("=")[2].strip('"')
        is_ours = not plain or plain == (
            self._own(CSRF_COPY) if name == CSRF else self.values.get(name)
        )
        if not is_ours and not (self._is_script and value):
            return
        yield line
        if name == CSRF:
            if not self._is_script:
                yield _line(self._prefix + CSRF_COPY, value)
        elif plain not in ("", value) and self._may_be_wanted(name, is_ours):
            yield _line(EARLIER + name, plain)

    def _may_be_wanted(self, name: str, is_ours: bool) -> bool:
        """Instances of version 0.1 shared one guest cookie, but a session belongs to one."""
        if self._plain(EARLIER + name):
            return False
        if name == GUEST:
            return guest_token(self._sent) is not None
        key = self._plain(SESSION)
        is_unclaimed = not is_ours and key not in self._of_any_instance(SESSION)
        return is_unclaimed and bool(_SESSION_KEY.fullmatch(key))


def _cookies_in(headers: Headers) -> Iterator[tuple[str, str]]:
    """Unlike Django's parser, it leaves the values quoted, so they can be passed on."""
    for header, text in headers:
        if header == b"cookie":
            for pair in text.decode("latin-1").split(";"):
                name, is_pair, value = pair.partition("=")
                if is_pair:
                    yield name.strip(), value.strip()


def _line(name: str, value: str, *, is_hidden: bool = True) -> str:
    flags = "; HttpOnly" * is_hidden + "; Secure" * settings.SESSION_COOKIE_SECURE
    return f"{name}={value}; Max-Age={settings.SESSION_COOKIE_AGE}; Path=/; SameSite=Lax{flags}"
