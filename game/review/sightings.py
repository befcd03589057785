"""Which deals a player knows, from playing them or from a replay."""

from django.db.models import Q

from game.models import Sighting
from players.models import Player


def note(player: Player, *deals: str) -> None:
    # Not their own games, whose cards may still be a secret, and would show in their download.
    played = set(player.games.filter(deal__in=deals).values_list("deal", flat=True))
    sightings = [Sighting(player=player, deal=deal) for deal in deals if deal not in played]
    Sighting.objects.bulk_create(sightings, ignore_conflicts=True)


def unseen_by(player: Player) -> Q:
    """For any model with a `deal`."""
    played, watched = player.games.values("deal"), player.sightings.values("deal")
    return ~Q(deal__in=played) & ~Q(deal__in=watched)
