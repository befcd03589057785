"""What search engines and home screens ask for."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control

_PUBLIC_PAGES = ("home", "daily", "leaderboard", "races", "learn", "own_deal")
_ICONS = (
    ("icon-192", 192, "any"),
    ("icon-512", 512, "any"),
    ("icon-maskable-512", 512, "maskable"),
)


def robots(request: HttpRequest) -> HttpResponse:
    context = {"sitemap": request.build_absolute_uri(reverse("sitemap"))}
    return HttpResponse(render_to_string("site/robots.txt", context), content_type="text/plain")


def sitemap(request: HttpRequest) -> HttpResponse:
    context = {"addresses": [request.build_absolute_uri(reverse(page)) for page in _PUBLIC_PAGES]}
    xml = render_to_string("site/sitemap.xml", context)
    return HttpResponse(xml, content_type="application/xml")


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


@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    # Served from the root so that it covers every page. It names hashed files, so a new release
    # changes it and browsers fetch the offline page again.
    script = render_to_string("site/service_worker.js")
    return HttpResponse(script, content_type="text/javascript")


def offline(request: HttpRequest) -> HttpResponse:
    # Drawn without the request: the browser keeps it, so it must say nothing about the player.
    return HttpResponse(render_to_string("site/offline.html"))
