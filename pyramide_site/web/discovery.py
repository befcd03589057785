"""What search engines and home screens ask for."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control

_PUBLIC_PAGES = ("home", "daily", "leaderboard", "races", "learn", "own_deal")
_ICONS = (
    ("icon-192", 192, "any"),
    ("icon-512", 512, "any"),
    ("icon-maskable-512", 512, "maskable"),
)


def fixed(name: str, content_type: str) -> Callable[[HttpRequest], HttpResponse]:
    """Drawn without the request: browsers keep these, so they must say nothing about the player."""

    def view(request: HttpRequest) -> HttpResponse:
        context = {"origin": request.build_absolute_uri("/").rstrip("/"), "pages": _PUBLIC_PAGES}
        return HttpResponse(render_to_string(f"site/{name}", context), content_type)

    return cache_control(no_cache=True)(view)


def favicon(request: HttpRequest) -> HttpResponse:
    return redirect(static("img/icon-192.png"))


def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {"src": static(f"img/{name}.png"), "sizes": f"{size}x{size}", "purpose": purpose}
        for name, size, purpose in _ICONS
    ]
    fields = {
        "id": "/",
        "name": "Pyramidekabale",
        "short_name": "Pyramide",
        "description": _("Free Pyramid Solitaire, with a new daily deal for everybody."),
        "lang": get_language(),
        "start_url": "/",
        "display": "standalone",
        "background_color": "#efe4cc",
        "theme_color": "#14545c",
        "icons": [icon | {"type": "image/png"} for icon in icons],
    }
    return JsonResponse(fields, content_type="application/manifest+json")
