"""What other apps' pages show of races: a player's record and rating, and the call to a room."""

from collections.abc import Iterable
from typing import NamedTuple

from django import template
from django.db.models import Count, Min, Q, QuerySet
from django.template.loader import render_to_string
from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from game.models import Outcome
from players.models import Player
from players.visitors import visitor_of
from races.display import live_room
from races.display.race_state import Entry
from races.models import Racer
from races.play import placing
from races.ratings.models import Rating

register = template.Library()


@register.inclusion_tag("races/record.html")
def race_record(player: Player | None) -> dict[str, object]:
    return summary(player) if player else {}


@register.inclusion_tag("races/own_rating.html")
def own_rating(player: Player | None) -> dict[str, object]:
    curve = curve_of(player) if player else None
    return {"curve": curve, "rating": Rating.objects.of(player.pk)} if player and curve else {}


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
    return str(get_text_list([entry.name for entry in entries], _("and")))


RECENT_RACES = 10


class PastRace(NamedTuple):
    racer: Racer
    field: int  # How many raced.
    was_cleared: bool


def summary(player: Player) -> dict[str, object]:
    own, has_cleared = racers_of(player), Q(game__outcome=Outcome.WON)
    figures = own.aggregate(
        raced=Count("pk"),
        cleared=Count("pk", filter=has_cleared),
        first=Count("pk", filter=has_cleared & Q(place=1)),
        best_ms=Min("game__ms", filter=has_cleared),
    )
    recent = own.select_related("game", "race").order_by("-pk")[:RECENT_RACES]
    with_rivals = recent.prefetch_related("race__racers__game", "race__computers")
    return figures | {"lines": list(map(_past_race, with_rivals))}


def racers_of(player: Player) -> QuerySet[Racer]:
    return Racer.objects.filter(game__player=player, is_ghost=False)


def _past_race(racer: Racer) -> PastRace:
    race = racer.race
    field: list[placing.Contender | placing.Vacancy] = [
        *race.racers.all(),
        *race.computers.all(),
        *placing.vacancies_of(race),
    ]
    return PastRace(racer, len(field), any(each.has_cleared for each in field))


CURVE_RACES = 50
WIDTH = HEIGHT = 100
LEAST_SPAN = 100  # In rating, so that a steady player's curve looks steady.


class Curve(NamedTuple):
    ratings: list[int]  # Before the first of those races, and after each.
    points: str  # For an SVG polyline.
    lowest: int
    highest: int


def curve_of(player: Player) -> Curve | None:
    rated = player.rated_races.exclude(score=None).order_by("-rated_at", "-pk")[:CURVE_RACES]
    changes = list(rated.values_list("before", "after"))[::-1]
    if not changes:
        return None
    ratings = [each or 0 for each in (changes[0][0], *(after for _, after in changes))]
    lowest, highest = min(ratings), max(ratings)
    middle, span = (lowest + highest) / 2, max(highest - lowest, LEAST_SPAN)
    points = (
        f"{WIDTH * number / len(changes):.1f},{HEIGHT * (0.5 - (rating - middle) / span):.1f}"
        for number, rating in enumerate(ratings)
    )
    return Curve(ratings, " ".join(points), lowest, highest)
