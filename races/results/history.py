"""A player's races, for their own page and for downloading."""

from django.db.models import Count, Q, QuerySet

from players.models import Player
from races.models import Racer

RECENT_RACES = 10


def summary(player: Player) -> dict[str, object]:
    own = _racers_of(player)
    recent = own.select_related("game", "race__room").annotate(field=Count("race__racers"))
    return {
        **own.aggregate(raced=Count("pk"), first=Count("pk", filter=Q(place=1, points__gt=0))),
        "racers": list(recent.order_by("-pk")[:RECENT_RACES]),
    }


def export_races(player: Player, **_signal: object) -> dict[str, object]:
    fields = ("race__starts_at", "nickname", "place", "points", "cards_left")
    return {
        "races": list(_racers_of(player).values(*fields)),
        "race_rooms": list(player.seats.values("room__code", "nickname")),
    }


def _racers_of(player: Player) -> QuerySet[Racer]:
    return Racer.objects.filter(game__player=player, is_ghost=False)
