"""A builtin library, so that no form has to ask for it."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from pyramide_site.web.submissions import FIELD

register = template.Library()


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> SafeString:
    """Django's tag, and the form's idempotency key: the token is masked anew for each response."""
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{token}">'
        '<input type="hidden" name="{field}" value="{token}">',
        field=FIELD,
        token=context.get("csrf_token", ""),
    )
