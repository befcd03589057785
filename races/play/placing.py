"""Who came where in a race, and what that is worth in the room's running score."""

from math import inf
from sys import maxsize
from typing import NamedTuple

from game.engine.lag import LONGEST_CREDIT_MS
from game.engine.pyramid import PLACES
from game.play import log
from races import rooms
from races.models import ComputerRacer, Race, Racer
from storage.transactions import locked, write

Contender = Racer | ComputerRacer
Merit = list[int]  # The lower, the better.
LONGEST_COMMIT_MS = 2000  # A win that has been timed may not be stored yet.
FOR_PLAYING = FOR_CLEARING = 5  # In a tournament, so that the slowest have something to play for.


class Vacancy(NamedTuple):
    """What stays of a deleted racer. Their own merit is dropped once it has given the place."""

    has_cleared: bool
    place: int | None = None
    merit: Merit | None = None


def vacancies_of(race: Race) -> list[Vacancy]:
    return [Vacancy(**stored) for stored in race.vacancies]


def contenders(race: Race) -> list[Contender]:
    return [*race.ranked_racers().select_related("game__player", "rated"), *race.computers.all()]


def field_of(race: Race) -> list[Contender | Vacancy]:
    return [*race.ranked_racers(), *race.computers.all(), *vacancies_of(race)]


def placed(
    racers: list[Contender], vacancies: list[Vacancy]
) -> tuple[dict[Contender, int], list[Vacancy]]:
    """Returns each racer's place, and the vacancies with theirs. Equal merits share a place."""
    merits = sorted([*map(_merit, racers), *(each.merit for each in vacancies if each.merit)])
    places = {racer: merits.index(_merit(racer)) + 1 for racer in racers}
    return places, [Vacancy(v.has_cleared, merits.index(v.merit) + 1) for v in vacancies if v.merit]


def best_time_left(racing: list[Contender], elapsed_ms: int) -> float:
    """Returns the best time that anybody still racing can get, with all their credit for lag.

    A move's credit never exceeds the time that it took, so only the next one can set a clock back.
    """
    if not racing:
        return inf
    live = [each.game_id for each in racing if isinstance(each, Racer) and not each.is_ghost]
    most_credit_ms = max(log.credit_so_far(live).values(), default=0)
    return elapsed_ms - most_credit_ms - LONGEST_CREDIT_MS - LONGEST_COMMIT_MS


def give_places(race: Race) -> None:
    places, vacancies = placed(contenders(race), vacancies_of(race))
    taken = [*places.values(), *(each.place or 0 for each in vacancies)]
    for racer, place in places.items():
        beaten = sum(other > place for other in taken)
        racer.place, racer.points = place, beaten + _bonus(race, racer)
        racer.save(update_fields=["place", "points"])
    if vacancies:
        _store(race, vacancies)


def place_again(race: Race, player_id: int, *, is_in: bool) -> None:
    """Takes a player out of a race that is over, or puts them back. Points stay. Needs its lock."""
    before, own = contenders(race), list(race.racers.filter(game__player=player_id))
    field: list[Contender | Vacancy] = [*before, *vacancies_of(race)]
    vacancies = [v._replace(merit=v.merit or _stand_in(v, field)) for v in vacancies_of(race)]
    others = [each for each in before if each not in own]
    places, moved = placed([*others, *own] if is_in else others, vacancies)
    for racer in {*before, *own}:
        if racer.place != places.get(racer):
            racer.place = places.get(racer)
            racer.save(update_fields=["place"])
    _store(race, [v._replace(merit=kept.merit) for v, kept in zip(moved, vacancies, strict=True)])


@write()
def vacate(instance: Racer, **_signal: object) -> None:
    """Runs before a racer is deleted, whoever deletes them."""
    race = locked(Race.objects.filter(pk=instance.race_id)).first()
    # Read again under the lock, since the race may just have been settled.
    racer = race and race.ranked_racers().select_related("game").filter(pk=instance.pk).first()
    if race and racer:
        merit = None if race.is_over else _merit(racer)
        _store(race, [*vacancies_of(race), Vacancy(racer.has_cleared, racer.place, merit)])
        rooms.announce_race(race)


def _bonus(race: Race, racer: Contender) -> int:
    """Returns the points given besides one for each racer beaten."""
    if race.tournament_id is None:
        return racer.has_cleared
    moves = racer.game.moves if isinstance(racer, Racer) else racer.moves
    return FOR_PLAYING * (moves > 0) + FOR_CLEARING * racer.has_cleared


def _store(race: Race, vacancies: list[Vacancy]) -> None:
    Race.objects.filter(pk=race.pk).update(vacancies=[each._asdict() for each in vacancies])


def _stand_in(vacancy: Vacancy, field: list[Contender | Vacancy]) -> Merit:
    """A merit that keeps the vacancy where it is, also among those who are later put back."""
    place, merit = vacancy.place or 0, [0, 0 if vacancy.has_cleared else maxsize]
    for each in field:
        other = each.merit if isinstance(each, Vacancy) else _merit(each)
        if other and each.place == place:
            return other
        if other and (each.place or 0) < place:
            merit = max(merit, other)
    return [*merit, place]


def _merit(racer: Contender) -> Merit:
    if isinstance(racer, Racer) and not racer.game.outcome:
        return [len(PLACES) + 1]  # Deleted while racing, and so behind everybody.
    result = racer.game if isinstance(racer, Racer) else racer
    return [0, result.ms, result.moves] if racer.has_cleared else [racer.cards_left]
