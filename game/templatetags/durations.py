from django import template
from django.utils.formats import get_format

register = template.Library()


@register.filter
def clock(ms: int) -> str:
    """1:05, or 2:01:05 past the hour."""
    minutes, seconds = divmod(ms // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


@register.filter
def tenths(ms: int) -> str:
    """What follows `clock` where results are compared."""
    return f"{get_format('DECIMAL_SEPARATOR')}{ms % 1000 // 100}"


@register.filter
def seconds(ms: int) -> str:
    """12.3, however many there are."""
    return f"{ms // 1000}{tenths(ms)}"
