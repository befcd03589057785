from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]


def withdraw(get_response: View) -> View:
    """For 0 seconds Django sends no header, which leaves browsers with what they were last told."""
    if settings.SECURE_HSTS_SECONDS or not settings.HTTPS:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.is_secure():
            response["Strict-Transport-Security"] = "max-age=0"
        return response

    return middleware
