"""Who came where in a race, and what that is worth in the room's running score."""

from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from django.db import transaction

from game.engine.lag import LONGEST_CREDIT_MS
from game.engine.pyramid import PLACES
from game.models import Outcome
from game.play import log
from races.lobby import rooms
from races.models import Race, Racer

Merit = list[int]  # The lower, the better.
LONGEST_COMMIT_MS = 2000  # A win that has been timed may not be stored yet.


class Vacancy(NamedTuple):
    """What stays of a deleted racer. The merit is dropped as soon as it has given the place."""

    has_cleared: bool
    place: int | None = None
    merit: Merit | None = None


def vacancies_of(race: Race) -> list[Vacancy]:
    return [Vacancy(**stored) for stored in race.vacancies]


def placed(racers: Iterable[Racer], vacancies: Iterable[Vacancy] = ()) -> list[tuple[int, Racer]]:
    """Best first. Those who can't be told apart share a place."""
    ordered = sorted(racers, key=_merit)
    merits = _merits(ordered, vacancies)
    return [(merits.index(_merit(racer)) + 1, racer) for racer in ordered]


def placed_vacancies(racers: Iterable[Racer], vacancies: list[Vacancy]) -> list[Vacancy]:
    merits = _merits(racers, vacancies)
    return [
        Vacancy(each.has_cleared, merits.index(each.merit) + 1) for each in vacancies if each.merit
    ]


def best_time_left(racing: list[Racer], elapsed_ms: int) -> float:
    """None of those still racing can finish in less, whatever they are given back for lag.

    A move's credit never exceeds the time that it took, so only the next one can set a clock back.
    """
    credits = log.credit_so_far([each.game_id for each in racing if not each.is_ghost])
    clocks = (elapsed_ms - credits.get(each.game_id, 0) for each in racing)
    return min(clocks, default=inf) - LONGEST_CREDIT_MS - LONGEST_COMMIT_MS


def give_places(race: Race) -> None:
    """A point for each racer beaten, and one for clearing the pyramid."""
    racers, unplaced = list(race.racers.select_related("game")), vacancies_of(race)
    places, vacancies = placed(racers, unplaced), placed_vacancies(racers, unplaced)
    taken = [place for place, _ in places] + [each.place or 0 for each in vacancies]
    for place, racer in places:
        beaten = sum(other > place for other in taken)
        racer.place, racer.points = place, beaten + _has_cleared(racer)
    Racer.objects.bulk_update(racers, ["place", "points"])
    if vacancies:
        _store(race, vacancies)


@transaction.atomic
def vacate(instance: Racer, **_signal: object) -> None:
    """Runs before a racer is deleted, whoever deletes them."""
    race = Race.objects.select_for_update(no_key=True).filter(pk=instance.race_id).first()
    # Read again under the lock, since the race may just have been settled.
    racer = Racer.objects.select_related("game").filter(pk=instance.pk).first()
    if race and racer:
        merit = None if race.is_over else _merit(racer)
        _store(race, [*vacancies_of(race), Vacancy(_has_cleared(racer), racer.place, merit)])
        rooms.announce_race(race)


def _store(race: Race, vacancies: list[Vacancy]) -> None:
    Race.objects.filter(pk=race.pk).update(vacancies=[each._asdict() for each in vacancies])


def _has_cleared(racer: Racer) -> bool:
    return racer.game.outcome == Outcome.WON


def _merits(racers: Iterable[Racer], vacancies: Iterable[Vacancy]) -> list[Merit]:
    return sorted([*map(_merit, racers), *(each.merit for each in vacancies if each.merit)])


def _merit(racer: Racer) -> Merit:
    game = racer.game
    if not game.outcome:
        return [len(PLACES) + 1]  # Deleted while racing, and so behind everybody.
    return [0, game.ms, game.moves] if _has_cleared(racer) else [racer.cards_left]
