"""Tags, because the pages that use them belong to apps that know nothing of races."""

from collections.abc import Iterable

from django import template
from django.template.loader import render_to_string
from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from players.models import Player
from players.visitors import visitor_of
from races.display import own_rooms
from races.display.race_state import Entry
from races.ratings.curve import curve_of
from races.ratings.models import Rating
from races.results import history

register = template.Library()


@register.inclusion_tag("races/record.html")
def race_record(player: Player | None) -> dict[str, object]:
    return history.summary(player) if player else {}


@register.inclusion_tag("races/own_rating.html")
def own_rating(player: Player | None) -> dict[str, object]:
    curve = curve_of(player) if player else None
    return {"curve": curve, "rating": Rating.objects.of(player.pk)} if player and curve else {}


@register.simple_tag(takes_context=True)
def race_call(context: template.Context) -> str:
    """Calls the reader back to a room. Most pages don't, and make no query for it."""
    request = context.get("request")
    page = request.resolver_match if request else None
    if not request or not page or page.url_name not in own_rooms.CALLING_PAGES:
        return ""
    player = visitor_of(request).player
    seat = player and own_rooms.seat_to_keep(player, page.url_name, page.kwargs)
    return (
        render_to_string("races/snippets.html#call", own_rooms.call_context(seat)) if seat else ""
    )


@register.filter
def names(entries: Iterable[Entry]) -> str:
    return str(get_text_list([entry.name for entry in entries], _("and")))
