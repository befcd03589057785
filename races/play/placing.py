"""Who came where in a race, and what that is worth in the room's running score."""

from collections.abc import Iterable

from game.models import Outcome
from races.models import Race, Racer


def placed(racers: Iterable[Racer]) -> list[tuple[int, Racer]]:
    """Best first. Those who can't be told apart share a place."""
    ordered = sorted(racers, key=_merit)
    merits = [_merit(racer) for racer in ordered]
    return [(merits.index(_merit(racer)) + 1, racer) for racer in ordered]


def give_places(race: Race) -> None:
    """A point for each racer beaten, and one for clearing the pyramid."""
    places = placed(race.racers.select_related("game"))
    for place, racer in places:
        beaten = sum(other > place for other, _ in places)
        racer.place, racer.points = place, beaten + (racer.game.outcome == Outcome.WON)
    Racer.objects.bulk_update([racer for _, racer in places], ["place", "points"])


def _merit(racer: Racer) -> tuple[int, ...]:
    game = racer.game
    return (0, game.ms, game.moves) if game.outcome == Outcome.WON else (racer.cards_left,)
