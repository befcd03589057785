"""Quick race: take the seat beside a waiting player of similar rating, or else wait."""

from datetime import timedelta

from django.db import IntegrityError
from django.db.models import Count, Q
from django.utils import timezone

from players.models import Player
from races.lobby import rooms
from races.models import Room
from races.ratings.glicko import Strength
from races.ratings.updates import strength_of
from realtime import limits
from storage.transactions import locked, write

# Two ratings are similar within this and the larger deviation, and more with each second waited.
SIMILAR = 200
WIDENING_PER_S = 25


def enter(player: Player, wait: timedelta | None) -> Room:
    """`wait` is how long before a computer steps in. With None, any person will do."""
    limits.NEW_ROOMS.spend()
    while True:
        try:
            with write(Room.objects.filter(is_waiting=True), player):
                room = _matched(player) or _pair_or_wait(player, wait)
                rooms.withdraw_elsewhere(room, player)
                return room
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


def _pair_or_wait(player: Player, wait: timedelta | None) -> Room:
    own, others = _waiting_rooms(player)
    strength = strength_of(player.pk)
    if room := _nearest(others, strength, takes_anybody=wait is None):
        if own:
            own.seats.all().delete()
            _stop_waiting(own)
        rooms.add_seat(room, player, is_ready=True)
        room.active_at = timezone.now()
        _stop_waiting(room)
        return room
    room = own or Room(is_quick=True, is_waiting=True, rating_band=int(strength.rating // SIMILAR))
    if wait is None or not room.awaits_computer:
        room.computer_at = timezone.now() + wait if wait else None
    room.save()
    if own is None:
        rooms.add_seat(room, player, is_ready=True)
    rooms.announce(room)
    return room


def _waiting_rooms(player: Player) -> tuple[Room | None, dict[Room, Strength]]:
    """The player's own, and each other with its player's strength. Closes the abandoned ones."""
    own, others = None, {}
    for room in locked(Room.objects.filter(is_waiting=True)):
        if not room.has_expired and rooms.renew(room, [player.pk]):
            own = room
        elif not room.has_expired and (seats := rooms.present(room, surely=True)):
            others[room] = strength_of(seats[0].player_id)
        else:
            _stop_waiting(room)
    return own, others


def _nearest(waiting: dict[Room, Strength], own: Strength, *, takes_anybody: bool) -> Room | None:
    def gap(room: Room) -> float:
        return abs(waiting[room].rating - own.rating)

    def will_do(room: Room) -> bool:
        waited_s = (timezone.now() - room.active_at).total_seconds()
        reach = SIMILAR + max(own.deviation, waiting[room].deviation) + WIDENING_PER_S * waited_s
        # A band holds one waiting room, even if its player's rating has changed meanwhile.
        is_in_band = room.rating_band == own.rating // SIMILAR
        return takes_anybody or not room.awaits_computer or is_in_band or gap(room) <= reach

    return min(filter(will_do, waiting), key=gap, default=None)


def _stop_waiting(room: Room) -> None:
    room.is_waiting = False
    room.save()
    rooms.announce(room)
