"""A board's forms go by htmx, so that one that doesn't get through leaves the board in place."""

from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django_htmx.http import HttpResponseClientRedirect

View = Callable[..., HttpResponse]


def leaves_page(view: View) -> View:
    """Has the browser follow the view's redirect, whose page htmx would swap in."""

    @wraps(view)
    def redirecting(request: HttpRequest, **route: object) -> HttpResponse:
        response = view(request, **route)
        if getattr(request, "htmx", False) and isinstance(response, HttpResponseRedirect):
            return HttpResponseClientRedirect(response.url)
        return response

    return redirecting
