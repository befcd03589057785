"""Security headers, and the error pages for a limit, an outage or a crash."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, parse_cookie
from django.shortcuts import render
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.utils.deprecation import MiddlewareMixin

from players.stale_forms import refusal_of_another_player
from players.visitors import guest_token
from realtime.limits import OverLimit
from storage.threads import UNAVAILABLE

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

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OverLimit):
            page = TemplateResponse(request, "429.html", {"refusal": error.text}, **error.as_http)
            return page.render()
        return unavailable(request, error) if isinstance(error, UNAVAILABLE) else None


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """A log-in changes the token. Another site may have sent the form, so its text isn't shown."""
    has_cookies = guest_token(parse_cookie(request.headers.get("Cookie", "")))
    refusal = refusal_of_another_player(request, echo=False) if has_cookies else None
    response = refusal or render(request, "errors/expired_form.html")
    response.status_code = 403
    return response


def server_error(request: HttpRequest, status: int = 500) -> HttpResponse:
    # Drawn without the request, since the database may be what failed.
    return HttpResponse(render_to_string("errors/server_error.html"), status=status)


def unavailable(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.warning("The database is unavailable: %r", error)
    response = server_error(request, status=503)
    response["Retry-After"] = 5
    return response
