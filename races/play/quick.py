"""Quick race: pairs waiting players of similar rating, or finds a lone player another rival.

That rival is a computer, or a ghost: somebody's real win, played back.
"""

import random
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from django.db import IntegrityError
from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from game.computers import Computer, nearest_to
from game.dealing import rated_deals
from game.models import Game, unseen_by
from game.solver.difficulty import Level
from players.models import Player
from races import rooms
from races.models import COMPUTER_IS_OVERDUE, TIME_LIMIT_MS, Room
from races.play import rounds
from races.play.stakes import strength_of
from races.ratings.glicko import Strength
from races.ratings.models import Rating
from realtime import limits
from realtime.limits import OverLimit
from storage import jobs, sql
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


GHOST_OFFERED_AFTER = timedelta(seconds=8)
GHOSTS_PER_SOURCE = 10


def _race_wins(deals: Q) -> list[Game]:
    wins = Game.objects.filter(deals, racers__may_be_ghost=True, racers__race__is_over=True)
    return list(wins.order_by("-racers__pk")[:GHOSTS_PER_SOURCE])


# Each returns a few real wins that strangers may see, among the deals that match the filter.
GHOST_SOURCES: list[Callable[[Q], list[Game]]] = [_race_wins]


def ghosts_for(player: Player) -> list[Game]:
    unseen = unseen_by(player)
    offered = [game.pk for source in GHOST_SOURCES for game in source(unseen)]
    return list(
        Game.objects.filter(
            pk__in=offered,
            ms__lt=TIME_LIMIT_MS,
            player__is_unlisted=False,
            player__is_banned=False,
        )
    )


def race_ghost(room: Room, player: Player) -> None:
    """Does nothing on a second click, or if a live rival has turned up meanwhile."""
    if rounds.is_being_raced(room):
        return
    found = ghosts_for(player)
    if not found:
        raise rooms.Refused(_("There is no recording that you haven’t seen."))
    ghost = random.choice(found)
    with rounds.starting(room):
        if (seat := rounds.lone_seat(room)) and seat.player_id == player.pk:
            rounds.begin(room, ghost.deal, [seat], ghost=ghost)


WAIT = timedelta(seconds=4.5)  # An open page renews its seat within this long.
# A recording shows that people play here, and the player needs time to take up its offer.
WAIT_WITH_RECORDING = timedelta(seconds=20)


class SendComputer(jobs.Task):
    """For a quick race that nobody has come to."""

    name = "send computer"
    check_every_s = 1

    def due(self) -> list[str]:
        earliest = sql.moment(timezone.now() - COMPUTER_IS_OVERDUE)
        if not sql.exists(Room, "is_waiting AND computer_at >= %s", earliest):
            return []  # Far cheaper, and asked every second.
        return list(_waited_enough().values_list("code", flat=True))

    def work(self, argument: str) -> None:
        for room in _waited_enough().filter(code=argument):
            with suppress(OverLimit):  # No deal yet. It is due again in a second.
                race_computer(room, only_if_waiting=True)


def wait_for(player: Player) -> timedelta:
    return WAIT_WITH_RECORDING if ghosts_for(player) else WAIT


def computer_for(player_id: int) -> Computer:
    return nearest_to(Rating.objects.of(player_id).value)


def race_computer(room: Room, *, only_if_waiting: bool = False) -> None:
    """Does nothing on a second click, or if a live rival has turned up meanwhile."""
    if not room.is_quick:
        raise rooms.Refused(_("In this room, it is the host who adds computers."))
    if (seat := rounds.lone_seat(room)) is None:
        return
    deal = rated_deals.take(Level.EASY)  # As the computers' ratings were measured on.
    rivals = [rounds.computer_on(deal, computer_for(seat.player_id).number)]
    with rounds.starting(room):
        is_wanted = room.awaits_computer or not only_if_waiting
        if is_wanted and (seat := rounds.lone_seat(room)):
            rounds.begin(room, str(deal), [seat], rivals)


def _waited_enough() -> QuerySet[Room]:
    now = timezone.now()
    return Room.objects.filter(
        is_waiting=True,
        computer_at__range=(now - COMPUTER_IS_OVERDUE, now),
        # Only an open page renews a lease. Nobody must lose a race that they never saw.
        seats__here_until__gt=now + rooms.LEASE - WAIT,
    )
