"""A player's races, for their own page."""

from typing import NamedTuple

from django.db.models import Count, Min, Q, QuerySet

from game.models import Outcome
from players.models import Player
from races.models import Racer
from races.play import placing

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
