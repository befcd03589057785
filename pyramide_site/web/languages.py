"""Under /en/ a page is English. Without the prefix it follows the cookie, and then the browser."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.views.i18n import set_language

from players.stale_forms import NOTHING, about
from players.visitors import visitor_of
from pyramide_site.web import public_pages
from pyramide_site.web.middleware import View
from realtime import links


def route_by_prefix(get_response: View) -> View:
    """Goes before `LocaleMiddleware`, which reads the language from the routes that it is given."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not (prefix := links.prefix_of(request.path_info)):
            return get_response(request)
        request.urlconf = "pyramide_site.english_urls"
        before = links.language_prefix.set(prefix)
        try:
            response = get_response(request)
        finally:
            links.language_prefix.reset(before)
        if response.status_code == 200 and _would_lose_english(request):
            response.set_cookie(
                settings.LANGUAGE_COOKIE_NAME,
                "en",
                max_age=settings.LANGUAGE_COOKIE_AGE,
                secure=settings.LANGUAGE_COOKIE_SECURE,
                samesite="Lax",
            )
        return response

    return middleware


def follow_the_page(get_response: View) -> View:
    """What htmx puts into a page has that page's language, which may not be the cookie's."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if (language := request.headers.get("Pyramide-Language", "")) in dict(settings.LANGUAGES):
            translation.activate(language)
            request.LANGUAGE_CODE = language
        return get_response(request)

    return middleware


def _would_lose_english(request: HttpRequest) -> bool:
    """Only a newcomer: a friend's link mustn't change the language of someone who plays here."""
    return (
        settings.LANGUAGE_COOKIE_NAME not in request.COOKIES
        and translation.get_language_from_request(request) != "en"
        and not visitor_of(request).player
    )


@about(NOTHING)
def switch(request: HttpRequest) -> HttpResponse:
    """Django's view, which can't translate an address between two sets of routes."""
    response = set_language(request)
    chosen = response.cookies.get(settings.LANGUAGE_COOKIE_NAME)
    address = urlsplit(response.get("Location", ""))
    if chosen and (page := public_pages.at(address.path)):
        response["Location"] = address._replace(path=page.path_in(chosen.value)).geturl()
    return response
