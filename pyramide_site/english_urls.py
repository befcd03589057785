"""The routes for a request under /en/: the public pages there, and the others where they are.

In the main routes, `i18n_patterns` would force Danish on every address without a prefix.
"""

from django.conf import settings
from django.conf.urls.i18n import i18n_patterns
from django.urls import URLPattern, path, resolve

from pyramide_site import urls
from pyramide_site.web.public_pages import PAGES, PublicPage


def _route(page: PublicPage) -> URLPattern:
    address = page.path_in(settings.LANGUAGE_CODE)
    found = resolve(address, settings.ROOT_URLCONF)
    return path(address.removeprefix("/"), found.func, found.kwargs, name=page.route)


# Of two routes with one name, links lead to the last.
urlpatterns = [
    *urls.urlpatterns,
    *i18n_patterns(*map(_route, PAGES), prefix_default_language=False),
]
handler500 = urls.handler500
