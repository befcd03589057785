"""What search engines are told: the sitemap, a public page's head, and to leave the rest out."""

import json
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.sitemaps import Sitemap, views
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from pyramide_site.web import public_pages
from pyramide_site.web.middleware import View
from pyramide_site.web.public_pages import PublicPage
from realtime import links

_NAME = "Pyramidekabale"


def keep_out(get_response: View) -> View:
    """`nofollow` also ends a crawl before the endless days, pages and filters."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if not public_pages.at(request.path_info):
            response.headers.setdefault("X-Robots-Tag", "noindex, nofollow")
        return response

    return middleware


class _Pages(Sitemap):  # type: ignore[type-arg]
    i18n = alternates = x_default = True

    def __init__(self, origin: str) -> None:
        self.protocol, self._host = urlsplit(origin)[:2]

    def get_domain(self, site: object = None) -> str:
        return self._host

    def items(self) -> list[PublicPage]:
        return list(public_pages.PAGES)

    def location(self, item: PublicPage) -> str:
        return item.path_in(get_language())


@require_safe
def sitemap(request: HttpRequest) -> HttpResponse:
    return views.sitemap(request, {"pages": _Pages(links.to("", request))})


@lru_cache(maxsize=128)
def head(route: str, origin: str, language: str) -> SafeString:
    """The page's addresses and its structured data. `language` must be the active one."""
    page = next(each for each in public_pages.PAGES if each.route == route)
    codes = [*dict(settings.LANGUAGES), "x-default"]
    addresses = ((code, origin + page.path_in(code)) for code in codes)
    data = json.dumps(_described(page, origin, language), ensure_ascii=False, separators=(",", ":"))
    return format_html(
        '{}<script type="application/ld+json">{}</script>',
        format_html_join("", '<link rel="alternate" hreflang="{}" href="{}">', addresses),
        mark_safe(data.replace("<", r"\u003c")),
    )


def _described(page: PublicPage, origin: str, language: str) -> dict[str, Any]:
    data: dict[str, Any] = {
        "@context": "https://schema.org",
        "@type": page.kind,
        "name": _NAME if page.route == "home" else str(page.title).removesuffix(f" · {_NAME}"),
        "description": str(page.description),
        "url": origin + page.path_in(language),
        "inLanguage": language,
    }
    if page.kind == "WebApplication":
        data["applicationCategory"] = "GameApplication"
        data["offers"] = {"@type": "Offer", "price": 0, "priceCurrency": "DKK"}
    return data
