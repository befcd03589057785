import segno
from django import template
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


@register.filter
def qr_code(link: str) -> SafeString:
    return mark_safe(
        segno.make(link, micro=False).svg_inline(omitsize=True, light="#fff", border=3)
    )
