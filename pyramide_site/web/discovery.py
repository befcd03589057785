"""What search engines and home screens ask for."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from realtime import links

_PUBLIC_PAGES = ("home", "daily", "leaderboard", "races", "journey", "learn", "own_deal")


def fixed(name: str, content_type: str) -> Callable[[HttpRequest], HttpResponse]:
    """Drawn without the request: browsers keep these, so they must say nothing about the player."""

    def view(request: HttpRequest) -> HttpResponse:
        context = {"origin": links.to("", request), "pages": _PUBLIC_PAGES}
        return HttpResponse(render_to_string(f"site/{name}", context), content_type)

    return require_safe(cache_control(no_cache=True)(view))


@require_safe
def favicon(request: HttpRequest) -> HttpResponse:
    return redirect(static("img/icon-192.png"))
