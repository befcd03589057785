from django import template

from players.models import Player
from races.results import history

register = template.Library()


@register.inclusion_tag("races/record.html")
def race_record(player: Player | None) -> dict[str, object]:
    """A tag, because My page belongs to an app that knows nothing of races."""
    return history.summary(player) if player else {}


@register.simple_tag
def race_call() -> str:
    """Where a page calls its reader back to a room."""
    return ""
