"""The site's own tags and filters. They are builtins, so that no form can miss `csrf_token`."""

from math import ceil

import segno
from django import template
from django.conf import settings
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from pyramide_site.overview import announcements
from pyramide_site.web import cookies
from pyramide_site.web.submissions import FIELD
from realtime import limits, links

register = template.Library()
register.filter(links.is_local)
register.filter("link", links.to)

CHARACTERS_A_LINE = 40  # On the smallest phone.


@register.simple_tag
def announcement() -> str:
    """It states its lines, since a board must know how much of the window is left."""
    if not (text := announcements.text_in(get_language())):
        return ""
    markup = '<aside class="announcement" data-lines="{}" aria-label="{}"><p>{}</p></aside>'
    return format_html(markup, ceil(len(text) / CHARACTERS_A_LINE), _("Announcement"), text)


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> SafeString:
    """Django's tag, and the form's idempotency key: the token is masked anew for each response."""
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{token}">'
        '<input type="hidden" name="{field}" value="{token}">',
        field=FIELD,
        token=context.get("csrf_token", ""),
    )


@register.simple_tag
def preload_modules() -> SafeString:
    """Without this, each level of imports would cost a slow connection another round trip."""
    root = settings.ASSETS / "static"
    paths = [*root.glob("js/*.js"), *root.glob("js/board/*.js")]
    urls = sorted([static(path.relative_to(root).as_posix())] for path in paths)
    return format_html_join("", '<link rel="modulepreload" href="{}">', urls)


@register.simple_tag
def csrf_cookie_name() -> str:
    return cookies.prefix + settings.CSRF_COOKIE_NAME


@register.simple_tag
def retention() -> dict[str, int]:
    """The privacy page's figures."""
    windows = [each.window_s for each in limits.ALL.values() if isinstance(each, limits.PerAddress)]
    return {"address_minutes": ceil(max(windows) / 60), "backup_days": settings.BACKUP_DAYS}


@register.filter
def qr_code(link: str) -> SafeString:
    code = segno.make(link, micro=False)
    return mark_safe(code.svg_inline(omitsize=True, light="#fff", border=3))
