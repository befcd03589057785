"""Security headers, and the error pages for a limit, an outage or a crash."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from realtime.limits import OverLimit
from storage.threads import UNAVAILABLE, ping, reconnecting

logger = logging.getLogger(__name__)

View = Callable[[HttpRequest], HttpResponse]

POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)


def security_headers(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        # For 0 seconds Django sends no header, which leaves browsers with what they were last told.
        if settings.HTTPS and not settings.SECURE_HSTS_SECONDS and request.is_secure():
            response["Strict-Transport-Security"] = "max-age=0"
        return response

    return middleware


class Refusals(MiddlewareMixin):
    """Answers a limit or a database outage in plain words instead of as a crash."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        try:
            # A view can't safely be run twice, so find a dead connection before it does.
            # `ApplyOnce` has done so for a POST.
            if connection.vendor != "sqlite" and request.method != "POST":
                reconnecting(ping)
        except UNAVAILABLE as error:
            return unavailable(request, error)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OverLimit):
            response = render(request, "429.html", {"refusal": error.text}, status=429)
            response["Retry-After"] = error.limit.window_s
            return response
        return unavailable(request, error) if isinstance(error, UNAVAILABLE) else None


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "errors/expired_form.html", status=403)


def server_error(request: HttpRequest, status: int = 500) -> HttpResponse:
    # Drawn without the request, since the database may be what failed.
    return HttpResponse(render_to_string("errors/server_error.html"), status=status)


def unavailable(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.warning("The database is unavailable: %r", error)
    response = server_error(request, status=503)
    response["Retry-After"] = 5
    return response
