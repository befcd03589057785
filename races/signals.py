"""A deleted player's rooms, races and tournaments, until a job has removed their games."""

from players.models import Player
from races.lobby import rooms
from races.models import Racer
from races.tournaments import entrants

ROOMS_TOLD = 20  # The latest. Nobody is watching the others.


def withdraw(instance: Player, **_signal: object) -> None:
    entrants.forget(instance)
    instance.entries.update(player=None)
    instance.hosted_tournaments.clear()
    Racer.objects.filter(game__player=instance, race__is_over=False).delete()
    for seat in instance.seats.select_related("room").order_by("-here_until")[:ROOMS_TOLD]:
        rooms.announce(seat.room)
    instance.seats.all().delete()
