"""The tags in a page's head that chats read."""

from zlib import crc32

from django import template
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from pyramide_site.previews import subjects
from realtime import links

register = template.Library()


@register.simple_tag(takes_context=True)
def preview(context: template.RequestContext, kind: str, subject: object) -> SafeString:
    shown = subjects.PREVIEWS[kind](subject or None)
    # Chats keep a picture by its address, so that changes with it. The server ignores the query.
    version = {"v": f"{crc32(repr(shown.picture).encode()):x}"}
    path = reverse("preview", args=[get_language(), kind, shown.key], query=version)
    tags = {
        "title": shown.title,
        "description": shown.description,
        "image": links.to(path, context.request),
        "image:width": subjects.SIZE[0],
        "image:height": subjects.SIZE[1],
        "image:alt": shown.title,
    }
    return format_html_join("", '<meta property="og:{}" content="{}">', tags.items())
