"""What a quick race does to its racers' ratings."""

from datetime import timedelta

from django.utils import timezone

from game.models import Game
from races.models import ComputerRacer, Race, Racer, Unrated
from races.play import placing
from races.ratings import updates
from races.ratings.glicko import COMPUTERS_DEVIATION, DRAW, LOSS, WIN, Strength
from races.ratings.models import RatedRace
from realtime.hub import hub
from storage import uptime
from storage.transactions import write

LATEST_DEALING = timedelta(seconds=15)  # Time for a reconnect or two.


def topic(game_id: int) -> str:
    """Tells a board that its race is no longer rated, or has a later deadline."""
    return f"stakes:{game_id}"


def enter(first: Racer, second: Racer | ComputerRacer) -> None:
    if isinstance(second, ComputerRacer):
        updates.enter(first, Strength(second.computer.rating, COMPUTERS_DEVIATION))
        return
    for racer, rival in ((first, second), (second, first)):
        updates.enter(racer, updates.strength_of(rival.game.player_id))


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
    """Someone who had left already keeps their loss. Needs the race's lock."""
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
        updates.rate(race, lambda racer_id: _score(race, race.racers.get(pk=racer_id)))


def _score(race: Race, racer: Racer) -> float | None:
    if racer.has_left:
        return LOSS
    if not race.is_over:
        return None
    everybody = [*placing.contenders(race), *placing.vacancies_of(race)]
    winners = [each for each in everybody if each.has_cleared and each.place == 1]
    if not winners:
        return DRAW
    return LOSS if racer not in winners else WIN if len(winners) == 1 else DRAW
