"""A player's rating after each of their latest races, for My page."""

from typing import NamedTuple

from players.models import Player

RACES = 50
WIDTH = HEIGHT = 100
LEAST_SPAN = 100  # In rating, so that a steady player's curve looks steady.


class Curve(NamedTuple):
    ratings: list[int]  # Before the first of those races, and after each.
    points: str  # For an SVG polyline.
    lowest: int
    highest: int


def curve_of(player: Player) -> Curve | None:
    rated = player.rated_races.exclude(score=None).order_by("-rated_at", "-pk")[:RACES]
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
