"""A proxy's mistake gives the operator a line in the log, and the player a page."""

import asyncio
import logging
from collections.abc import Callable
from hashlib import sha256
from math import inf
from time import monotonic
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.loader import render_to_string
from django.utils import translation

from pyramide_site.web.mistakes import REDIRECTED_COOKIE, Arrival, Mistake
from realtime import limits

logger = logging.getLogger(__name__)

HEADER = "Pyramide-Mistake"
# A browser tells a page nothing of why its socket was refused, so the page asks here.
CHECK_PATH = "/ws/check/"
REMEMBERED_S = 20
LOGGED_EVERY_S = 3600
_logged_at: dict[Mistake, float] = {}


class ExplainMistakes:
    """Comes first, since Django's own answers would be a bare 400 or a loop of redirects."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if "peer" not in (scope := getattr(request, "scope", {})):
            return self.get_response(request)
        arrival = Arrival.of(scope)
        if mistake := arrival.fatal_mistake():
            _report(mistake, arrival)
            return _page(request, mistake)
        if lesser := arrival.lesser_mistake():
            _log(lesser, arrival, logging.WARNING)
        if request.path == CHECK_PATH:
            return _answer_check(request, lesser)
        response = self.get_response(request)
        if settings.HTTPS and not arrival.is_secure:
            response.set_cookie(REDIRECTED_COOKIE, "1", REMEMBERED_S, secure=True, httponly=True)
        return response


async def examine_socket(scope: dict[str, Any]) -> None:
    """The socket itself refuses a handshake that has such a mistake."""
    arrival = Arrival.of(scope)
    if mistake := arrival.fatal_mistake():
        await asyncio.to_thread(_report, mistake, arrival)


def _answer_check(request: HttpRequest, lesser: Mistake | None) -> HttpResponse:
    if name := cache.get(_cache_key()):
        return _page(request, Mistake[name])
    if request.method == "HEAD":
        return HttpResponse(status=204, headers={HEADER: lesser.name} if lesser else {})
    return HttpResponseRedirect("/")


def _page(request: HttpRequest, mistake: Mistake) -> HttpResponse:
    context = {"contact": settings.CONTACT, "may_be_the_network": mistake is Mistake.UPGRADE}
    with translation.override(translation.get_language_from_request(request)):
        html = render_to_string("errors/set_up_wrongly.html", context)
    is_form = request.method == "POST" and mistake is not Mistake.UNKNOWN_HOST
    headers = {HEADER: mistake.name, "Cache-Control": "no-store"}
    return HttpResponse(html, status=403 if is_form else 400, headers=headers)


def _report(mistake: Mistake, arrival: Arrival) -> None:
    _log(mistake, arrival)
    if "sec-websocket-key" in arrival.headers:
        cache.set(_cache_key(), mistake.name, REMEMBERED_S)


def _log(mistake: Mistake, arrival: Arrival, level: int = logging.ERROR) -> None:
    if monotonic() >= _logged_at.get(mistake, -inf) + LOGGED_EVERY_S:
        _logged_at[mistake] = monotonic()
        source = {"host": arrival.host[:100]}
        if arrival.is_forwarded or arrival.is_trusted:  # Otherwise it is a visitor's own address.
            source["from"] = arrival.peer
        logger.log(level, "%s", mistake.value, extra=source)


def _cache_key() -> str:
    """By address, since it may be one visitor's own network that is at fault."""
    return f"mistake:{sha256(repr(limits.address.get()).encode()).hexdigest()}"
