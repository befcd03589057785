"""What other apps' pages show of races: a player's record and rating, and the call to a room."""

from collections.abc import Iterable

from django import template
from django.db.models import Count, Min, Q
from django.template.loader import render_to_string

from game.models import Outcome
from game.rendering.words import listed
from players.models import Player
from players.visitors import visitor_of
from races.display import live_room
from races.display.race_state import Entry
from races.models import Racer
from races.play import placing
from races.ratings.models import Rating

register = template.Library()

RECENT_RACES = 10
CURVE_RACES = 50
WIDTH = HEIGHT = 100
LEAST_SPAN = 100  # In rating, so that a steady player's curve looks steady.


@register.inclusion_tag("races/record.html")
def race_record(player: Player | None) -> dict[str, object]:
    if player is None:
        return {}
    own = Racer.objects.filter(game__player=player, is_ghost=False)
    has_cleared = Q(game__outcome=Outcome.WON)
    figures = own.aggregate(
        raced=Count("pk"),
        cleared=Count("pk", filter=has_cleared),
        first=Count("pk", filter=has_cleared & Q(place=1)),
        best_ms=Min("game__ms", filter=has_cleared),
    )
    recent = own.select_related("game", "race").order_by("-pk")[:RECENT_RACES]
    lines = []
    for racer in recent.prefetch_related("race__racers__game", "race__computers"):
        race = racer.race  # `placing.field_of` would make queries for each round.
        placed = [each for each in race.racers.all() if each.place]
        field: list[placing.Contender | placing.Vacancy] = [*placed, *race.computers.all()]
        field += placing.vacancies_of(race)
        lines.append((racer, len(field), any(each.has_cleared for each in field)))
    return figures | {"lines": lines}


@register.inclusion_tag("races/own_rating.html")
def own_rating(player: Player | None) -> dict[str, object]:
    """The rating, and its curve over the latest races as the points of an SVG polyline."""
    if player is None:
        return {}
    rated = player.rated_races.exclude(score=None).order_by("-rated_at", "-pk")[:CURVE_RACES]
    if not (changes := list(rated.values_list("before", "after"))[::-1]):
        return {}
    ratings = [each or 0 for each in (changes[0][0], *(after for _before, after in changes))]
    lowest, highest = min(ratings), max(ratings)
    middle, span = (lowest + highest) / 2, max(highest - lowest, LEAST_SPAN)
    points = " ".join(
        f"{WIDTH * number / len(changes):.1f},{HEIGHT * (0.5 - (rating - middle) / span):.1f}"
        for number, rating in enumerate(ratings)
    )
    curve = {"ratings": ratings, "points": points, "lowest": lowest, "highest": highest}
    return {"rating": Rating.objects.of(player.pk), "curve": curve}


@register.simple_tag(takes_context=True)
def race_call(context: template.Context) -> str:
    """Calls the reader back to a room. Most pages don't, and make no query for it."""
    request = context.get("request")
    page = request.resolver_match if request else None
    if not request or not page or page.url_name not in live_room.CALLING_PAGES:
        return ""
    player = visitor_of(request).player
    seat = player and live_room.seat_to_keep(player, page.url_name, page.kwargs)
    return (
        render_to_string("races/snippets.html#call", live_room.call_context(seat)) if seat else ""
    )


@register.filter
def names(entries: Iterable[Entry]) -> str:
    return listed(entry.name for entry in entries)


@register.filter
def signed(number: int) -> str:
    return f"{number:+}".replace("-", "\N{MINUS SIGN}")
