from django import template

from players.models import Player
from races import record

register = template.Library()


@register.inclusion_tag("races/record.html")
def race_record(player: Player | None) -> dict[str, object]:
    """A tag, because My page belongs to an app that knows nothing of races."""
    return record.summary(player) if player else {}
