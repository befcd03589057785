"""Finds out who is calling through a proxy, and explains a proxy that is set up wrongly.

Forwarded headers count only from a trusted proxy. A mistake gives the operator a line in the log,
and the player a page.
"""

import asyncio
import logging
from enum import Enum
from hashlib import sha256
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from math import inf
from time import monotonic
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.request import split_domain_port, validate_host

from pyramide_site.web import early_responses
from pyramide_site.web.middleware import View
from realtime import limits
from realtime.links import FORWARDED

logger = logging.getLogger(__name__)

Address = IPv4Address | IPv6Address

HEADER = "Pyramide-Mistake"
# A browser tells a page nothing of why its socket was refused, so the page asks here.
CHECK_PATH = "/ws/check/"
REMEMBERED_S = 20
LOGGED_EVERY_S = 3600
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


_logged_at: dict[Mistake, float] = {}


async def resolved(scope: dict[str, Any]) -> dict[str, Any]:
    """Returns the scope with the real client in it, whose address the limits now count by."""
    scope = forwarded(scope)
    client = scope["client"][0]
    # One IPv6 subscriber has a whole /64 to pick addresses from.
    limits.address.set(str(ip_network(f"{client}/64", strict=False)) if ":" in client else client)
    # Only reported here. The socket itself refuses such a handshake.
    if scope["type"] == "websocket" and (mistake := (arrival := Arrival(scope)).fatal_mistake()):
        await asyncio.to_thread(arrival.report, mistake)
    return scope


def forwarded(scope: dict[str, Any]) -> dict[str, Any]:
    client = _parse((scope.get("client") or [""])[0]) or IPv4Address(0)
    changes: dict[str, Any] = {"peer": (str(client), _is_trusted(client))}
    if _is_trusted(client):
        # From the right: whatever stands left of the first stranger is that stranger's own claim.
        for hop in map(_parse, reversed(_listed(scope, b"x-forwarded-for"))):
            if hop is None or not _is_trusted(client):
                break
            client = hop
        if _listed(scope, b"x-forwarded-proto")[-1:] in (["https"], ["wss"]):
            changes["scheme"] = "wss" if scope["type"] == "websocket" else "https"
    return scope | changes | {"client": [str(client), 0]}


def _listed(scope: dict[str, Any], header: bytes) -> list[str]:
    values = [value.decode("latin-1") for name, value in scope["headers"] if name == header]
    return [word.strip() for value in values for word in value.split(",")]


def _parse(text: str) -> Address | None:
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def _is_trusted(address: Address) -> bool:
    return any(address in network for network in settings.TRUSTED_PROXIES)


class Arrival:
    """A request or a socket's handshake, once `forwarded` has seen it."""

    def __init__(self, scope: dict[str, Any]) -> None:
        self.headers: dict[str, str] = {
            name.decode("latin-1"): text.decode("latin-1") for name, text in scope["headers"]
        }
        self.host = self.headers.get("host", "").lower()
        self.origin = self.headers.get("origin", "").lower()
        self.is_forwarded = not FORWARDED.isdisjoint(self.headers)
        self.is_socket = scope["type"] == "websocket"
        self.is_secure = scope.get("scheme") in ("https", "wss")
        self.peer, self.is_trusted = scope["peer"]
        self.own_port = str((scope.get("server") or (None, None))[1])

    def report(self, mistake: Mistake, level: int = logging.ERROR) -> None:
        if monotonic() >= _logged_at.get(mistake, -inf) + LOGGED_EVERY_S:
            _logged_at[mistake] = monotonic()
            source = {"host": self.host[:100]}
            if self.is_forwarded or self.is_trusted:  # Otherwise it is a visitor's own address.
                source["from"] = self.peer
            logger.log(level, "%s", mistake.value, extra=source)
        if level == logging.ERROR and "sec-websocket-key" in self.headers:
            cache.set(_cache_key(), mistake.name, REMEMBERED_S)

    def fatal_mistake(self) -> Mistake | None:
        """A mistake that would make this request fail anyway, with no word of why."""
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
        """A mistake that the site works in spite of."""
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


def explain_mistakes(get_response: View) -> View:
    """The first middleware, since Django's own answers would be a bare 400 or a redirect loop."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "peer" not in (scope := getattr(request, "scope", {})):
            return get_response(request)
        arrival = Arrival(scope)
        if mistake := arrival.fatal_mistake():
            arrival.report(mistake)
            return _page(scope, mistake)
        if lesser := arrival.lesser_mistake():
            arrival.report(lesser, logging.WARNING)
        if request.path == CHECK_PATH:
            return _answer_check(scope, lesser)
        response = get_response(request)
        if settings.HTTPS and not arrival.is_secure:
            response.set_cookie(REDIRECTED_COOKIE, "1", REMEMBERED_S, secure=True, httponly=True)
        return response

    return middleware


def _answer_check(scope: dict[str, Any], lesser: Mistake | None) -> HttpResponse:
    if name := cache.get(_cache_key()):
        return _page(scope, Mistake[name])
    if scope["method"] == "HEAD":
        return HttpResponse(status=204, headers={HEADER: lesser.name} if lesser else {})
    return HttpResponseRedirect("/")


def _page(scope: dict[str, Any], mistake: Mistake) -> HttpResponse:
    status = 403 if scope["method"] == "POST" and mistake is not Mistake.UNKNOWN_HOST else 400
    context = {"contact": settings.CONTACT, "may_be_the_network": mistake is Mistake.UPGRADE}
    page = early_responses.page("errors/set_up_wrongly.html", scope["headers"], status, **context)
    page[HEADER], page["Cache-Control"] = mistake.name, "no-store"
    return page


def _cache_key() -> str:
    """By address, since it may be one visitor's own network that is at fault."""
    return f"mistake:{sha256(repr(limits.address.get()).encode()).hexdigest()}"
