"""What a quick race does to its racers' ratings."""

from datetime import timedelta

from django.utils import timezone

from game.models import Game
from races.models import ComputerRacer, Race, Racer, Unrated
from races.play import placing
from races.ratings.glicko import COMPUTERS_DEVIATION, DRAW, LOSS, WIN, Strength
from races.ratings.models import RATINGS_CHANGED, RatedRace, Rating
from realtime.hub import hub
from storage import uptime
from storage.transactions import locked, write

LATEST_DEALING = timedelta(seconds=15)  # Time for a reconnect or two.


def topic(game_id: int) -> str:
    """Tells a board that its race is no longer rated, or has a later deadline."""
    return f"stakes:{game_id}"


def enter(racer: Racer, rival: Racer | ComputerRacer) -> None:
    """Stores one side of a rated race as it starts. Needs the player's lock."""
    if isinstance(rival, ComputerRacer):
        strength = Strength(rival.computer.rating, COMPUTERS_DEVIATION)
    else:
        strength = strength_of(rival.game.player_id)
    player_id = racer.game.player_id
    Rating.objects.get_or_create(player_id=player_id)  # Now, so that the ending has a row to lock.
    RatedRace.objects.create(
        racer=racer,
        player_id=player_id,
        rival_rating=strength.rating,
        rival_deviation=strength.deviation,
    )


def note_dealt(game: Game) -> None:
    undealt = RatedRace.objects.filter(racer__game=game, was_dealt=False)
    if game.outcome or not undealt.exists():  # Most races aren't rated, and need no write.
        return
    race = game.racers.get(is_ghost=False).race
    rival_has_ended = race.racers.exclude(game__outcome="").exists()
    # Or one could watch how the rival fares, and only then take up the race.
    if rival_has_ended or timezone.now() > race.starts_at + LATEST_DEALING:
        with write():
            call_off(race, Unrated.UNSEEN)
    else:
        undealt.update(was_dealt=True)


def call_off(race: Race, reason: Unrated) -> None:
    """Makes a race unrated, though whoever has left keeps their loss. Needs the race's lock."""
    Race.objects.filter(pk=race.pk, is_rated=True).update(is_rated=False, unrated_for=reason)
    RatedRace.objects.filter(racer__race=race, score=None).delete()
    for game_id in race.unfinished_games().values_list("pk", flat=True):
        hub.publish_from_thread(topic(game_id))


def rate(race: Race) -> None:
    """Whoever leaves is rated at once, and the rest when the race is over. Needs its lock."""
    if not race.is_rated:
        return
    undealt = RatedRace.objects.filter(racer__race=race, was_dealt=False)
    if uptime.is_in_gap():
        call_off(race, Unrated.OUTAGE)
    elif undealt.exclude(racer__game__outcome="").exists():
        call_off(race, Unrated.UNSEEN)
    elif not undealt.exists():
        _rate_decided(race)


def _score(race: Race, racer: Racer) -> float | None:
    if racer.has_left:
        return LOSS
    if not race.is_over:
        return None
    winners = [each for each in placing.field_of(race) if each.place == 1 and each.has_cleared]
    if not winners:
        return DRAW
    return LOSS if racer not in winners else WIN if len(winners) == 1 else DRAW


def strength_of(player_id: int) -> Strength:
    return Rating.objects.of(player_id).strength_at(timezone.now())


def _rate_decided(race: Race) -> None:
    """Rates each racer once, as soon as they have a score."""
    decided = []
    for each in locked(RatedRace.objects.filter(racer__in=race.racers.all(), score=None)):
        each.score, each.rated_at = _score(race, race.racers.get(pk=each.pk)), timezone.now()
        if each.score is not None:
            decided.append(each)
    player_ids = [each.player_id for each in decided]
    ratings = {each.pk: each for each in locked(Rating.objects.filter(player__in=player_ids))}
    for each in decided:
        each.apply_to(ratings[each.player_id])
        each.save()
        ratings[each.player_id].save()
    if decided:
        hub.publish_from_thread(RATINGS_CHANGED)
