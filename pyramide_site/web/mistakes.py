"""Tells from a request what is wrong with the proxy in front of the site."""

from enum import Enum
from typing import Any, NamedTuple, Self

from django.conf import settings
from django.http.request import split_domain_port, validate_host

from realtime.links import FORWARDED

# Set with each redirect to HTTPS. It is Secure, so it comes back only over TLS.
REDIRECTED_COOKIE = "pyramide_redirected"


class Mistake(Enum):
    """Each value names the fix."""

    HOST = (
        "The proxy doesn't pass on the Host header as the browser sent it, port included. "
        "In nginx, add `proxy_set_header Host $http_host;`. (Or this request bypassed the proxy.)"
    )
    UNKNOWN_HOST = (
        "ALLOWED_HOSTS doesn't hold the name in the Host header. If that is the site's name, "
        "add it and restart."
    )
    PROTO = (
        "The proxy doesn't say that the visitor came over HTTPS. "
        "In nginx, add `proxy_set_header X-Forwarded-Proto $scheme;`."
    )
    UNTRUSTED = (
        "The proxy isn't trusted, so its X-Forwarded headers are ignored. If it is yours, "
        "add its address to PYRAMIDE_TRUSTED_PROXIES and restart."
    )
    UPGRADE = (
        "The proxy drops the websocket upgrade. In nginx, add `proxy_http_version 1.1;`, "
        '`proxy_set_header Upgrade $http_upgrade;` and `proxy_set_header Connection "upgrade";`.'
    )
    CLIENT = (
        "The proxy doesn't give the visitor's address, so all visitors share one address's limits. "
        "In nginx, add `proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;`."
    )


class Arrival(NamedTuple):
    """A request or a socket's handshake, once `proxies.forwarded` has seen it."""

    headers: dict[str, str]
    is_socket: bool
    is_secure: bool
    peer: str
    is_trusted: bool
    own_port: str

    @classmethod
    def of(cls, scope: dict[str, Any]) -> Self:
        headers = {
            name.decode("latin-1"): text.decode("latin-1") for name, text in scope["headers"]
        }
        is_socket, is_secure = scope["type"] == "websocket", scope.get("scheme") in ("https", "wss")
        (peer, is_trusted), (_, port) = scope["peer"], scope.get("server") or (None, None)
        return cls(headers, is_socket, is_secure, peer, is_trusted, str(port))

    @property
    def host(self) -> str:
        return self.headers.get("host", "").lower()

    @property
    def origin(self) -> str:
        return self.headers.get("origin", "").lower()

    @property
    def is_forwarded(self) -> bool:
        return not FORWARDED.isdisjoint(self.headers)

    def fatal_mistake(self) -> Mistake | None:
        """One that this request would fail by anyway, with no word of why."""
        if not validate_host(split_domain_port(self.host)[0], settings.ALLOWED_HOSTS):
            return Mistake.HOST if self._names_the_upstream() else Mistake.UNKNOWN_HOST
        if not self.is_secure and self._needs_https():
            return Mistake.PROTO if self.is_trusted else Mistake.UNTRUSTED
        if self._is_own_page_under_another_name():
            return Mistake.HOST
        if "sec-websocket-key" in self.headers and not self.is_socket:
            return Mistake.UPGRADE
        return None

    def lesser_mistake(self) -> Mistake | None:
        """One that the site plays on with."""
        if not self.is_forwarded:
            return None
        if not self.is_trusted:
            return Mistake.UNTRUSTED
        return None if "x-forwarded-for" in self.headers else Mistake.CLIENT

    def _names_the_upstream(self) -> bool:
        """A proxy that is left to itself sends the address that it connects to."""
        has_own_port = split_domain_port(self.host)[1] == self.own_port
        was_replaced = self.headers.get("x-forwarded-host", self.host).lower() != self.host
        return was_replaced or (has_own_port and (self.is_forwarded or self.is_trusted))

    def _needs_https(self) -> bool:
        if self.origin == f"https://{self.host}":
            return True
        claimed = self.headers.get("x-forwarded-proto", "https" if self.is_forwarded else "")
        is_looping = f"{REDIRECTED_COOKIE}=" in self.headers.get("cookie", "")
        return bool(settings.HTTPS) and (claimed in ("https", "wss") or is_looping)

    def _is_own_page_under_another_name(self) -> bool:
        """Not another site's page, whose requests come without our cookies."""
        name = self.origin.partition("://")[2]
        if name in ("", self.host) or "cookie" not in self.headers:
            return False
        lost_its_port = self.is_forwarded and split_domain_port(name)[0] == self.host
        is_own = self.headers.get("sec-fetch-site") == "same-origin"
        return is_own or lost_its_port or self._names_the_upstream()
