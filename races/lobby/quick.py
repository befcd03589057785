"""Quick race: one room at most is waiting, and the next to come takes its other seat."""

from django.db import IntegrityError, transaction
from django.db.models import Count, Q
from django.utils import timezone

from players.models import Player
from races.lobby import rooms
from races.models import Room
from realtime import limits


def enter(player: Player) -> Room:
    limits.NEW_ROOMS.spend()
    while True:
        try:
            with transaction.atomic():
                Player.objects.lock(pk=player.pk)  # A double click takes turns.
                return _matched(player) or _pair(player) or _wait(player)
        except IntegrityError:
            player.refresh_from_db()  # Somebody began to wait first, unless the player has gone.


def _matched(player: Player) -> Room | None:
    """The quick race that they are in already, or are about to be."""
    own = Room.objects.filter(is_quick=True, pk__in=player.seats.values("room"))
    running = Q(
        races__racers__game__player=player,
        races__racers__game__outcome="",
        races__racers__game__deadline__gt=timezone.now(),
    )
    here = Count("seats", filter=Q(seats__here_until__gt=timezone.now()))
    paired = own.filter(races=None).annotate(here=here).filter(here__gt=1)
    return own.filter(running).first() or paired.first()


def _pair(player: Player) -> Room | None:
    room = Room.objects.select_for_update(no_key=True).filter(is_waiting=True).first()
    if room is None:
        return None
    if not room.has_expired and rooms.renew(room, [player.pk]):
        return room
    is_abandoned = room.has_expired or not rooms.present(room, surely=True)
    room.is_waiting = False
    if not is_abandoned:
        rooms.add_seat(room, player, is_ready=True)
        room.active_at = timezone.now()
    room.save()
    rooms.announce(room)
    return None if is_abandoned else room


def _wait(player: Player) -> Room:
    room = Room.objects.create(is_quick=True, is_waiting=True)
    rooms.add_seat(room, player, is_ready=True)
    return room
