from math import ceil

from django import template
from django.utils.html import format_html
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from pyramide_site.overview import announcements

register = template.Library()

CHARACTERS_A_LINE = 40  # On the smallest phone.


@register.simple_tag
def announcement() -> str:
    """It states its lines, since a board must know how much of the window is left."""
    if not (text := announcements.text_in(get_language())):
        return ""
    markup = '<aside class="announcement" data-lines="{}" aria-label="{}"><p>{}</p></aside>'
    return format_html(markup, ceil(len(text) / CHARACTERS_A_LINE), _("Announcement"), text)
