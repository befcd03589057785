"""Changing a rating."""

from collections.abc import Callable

from django.utils import timezone

from races.models import Race, Racer
from races.ratings.glicko import LOSS, Strength
from races.ratings.models import RatedRace, Rating
from storage.transactions import locked


def strength_of(player_id: int) -> Strength:
    return Rating.objects.of(player_id).strength_at(timezone.now())


def enter(racer: Racer, rival: Strength) -> None:
    """As a rated race starts, with its player locked."""
    player_id = racer.game.player_id
    Rating.objects.get_or_create(player_id=player_id)  # Now, so that the ending has a row to lock.
    RatedRace.objects.create(
        racer=racer, player_id=player_id, rival_rating=rival.rating, rival_deviation=rival.deviation
    )


def rate(race: Race, score_of: Callable[[int], float | None]) -> None:
    """Once for each racer, as soon as `score_of` their id says. Needs the race's lock."""
    unrated = RatedRace.objects.filter(racer__in=race.racers.all(), score=None)
    decided = []
    for each in locked(unrated):
        each.score, each.rated_at = score_of(each.pk), timezone.now()
        if each.score is not None:
            decided.append(each)
    player_ids = [each.player_id for each in decided]
    ratings = {each.pk: each for each in locked(Rating.objects.filter(player__in=player_ids))}
    for each in decided:
        apply(each, ratings[each.player_id])
        each.save()
    for rating in ratings.values():
        rating.save()


def apply(race: RatedRace, rating: Rating) -> None:
    assert race.score is not None
    assert race.rated_at
    rival = Strength(race.rival_rating, race.rival_deviation)
    strength = rating.strength_at(race.rated_at).after([(rival, race.score)])
    race.before = rating.shown
    if race.score == LOSS or not race.counts_only_if_lost:
        rating.value, rating.deviation, rating.volatility = strength
        rating.races, rating.rated_at = rating.races + 1, race.rated_at
    race.after = rating.shown
