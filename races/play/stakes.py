"""What a quick race does to its racers' ratings."""

from game.models import Outcome
from races.lobby import rooms
from races.models import ComputerRacer, Race, Racer
from races.play import placing
from races.ratings import updates
from races.ratings.glicko import COMPUTERS_DEVIATION, DRAW, LOSS, WIN, Strength


def enter(first: Racer, second: Racer | ComputerRacer) -> None:
    if isinstance(second, ComputerRacer):
        updates.enter(first, Strength(second.computer.rating, COMPUTERS_DEVIATION))
        return
    for racer, rival in ((first, second), (second, first)):
        updates.enter(racer, updates.strength_of(rival.game.player_id))


def rate(race: Race) -> None:
    """Whoever leaves is rated at once, and the rest when the race is over. Needs its lock."""
    if race.is_rated:
        updates.rate(race, lambda racer_id: _score(race, race.racers.get(pk=racer_id)))


def _score(race: Race, racer: Racer) -> float | None:
    if _has_left(racer):
        return LOSS
    if not race.is_over:
        return None
    everybody = [*placing.contenders(race), *placing.vacancies_of(race)]
    winners = [each for each in everybody if each.has_cleared and each.place == 1]
    if not winners:
        return DRAW
    return LOSS if racer not in winners else WIN if len(winners) == 1 else DRAW


def _has_left(racer: Racer) -> bool:
    game = racer.game
    if game.outcome == Outcome.TIME_UP and game.ended_at and not racer.went_away:
        return not Racer.objects.filter(rooms.was_around(game.ended_at), pk=racer.pk).exists()
    return game.outcome == Outcome.GIVEN_UP or racer.went_away
