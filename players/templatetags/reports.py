from django import template

from players.naming.names import looks_generated
from realtime import limits

register = template.Library()


@register.filter
def is_chosen(name: str) -> bool:
    return not looks_generated(name)


@register.simple_tag
def reports_a_day() -> int:
    return limits.REPORTS.most
