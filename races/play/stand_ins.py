"""The computer that races someone who is alone in a quick race's room."""

from contextlib import suppress
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from game.computers.roster import Computer, nearest_to
from game.dealing import rated_deals
from game.solver.difficulty import Level
from players.models import Player
from races.lobby import rooms
from races.models import COMPUTER_IS_OVERDUE, Room
from races.play import computers, ghosts, rounds
from races.ratings.models import Rating
from realtime.limits import OverLimit
from storage import jobs

WAIT = timedelta(seconds=4.5)  # An open page renews its seat within this long.
# A recording shows that people play here, and the player needs time to take up its offer.
WAIT_WITH_RECORDING = timedelta(seconds=20)


class SendComputer(jobs.Task):
    """For a quick race that nobody has come to."""

    name = "send computer"
    check_every_s = 1

    def due(self) -> list[str]:
        return list(_waited_enough().values_list("code", flat=True))

    def work(self, argument: str) -> None:
        for room in _waited_enough().filter(code=argument):
            with suppress(OverLimit):  # No deal yet. It is due again in a second.
                _start(room, only_if_waiting=True)


def wait_for(player: Player) -> timedelta:
    return WAIT_WITH_RECORDING if ghosts.candidates(player) else WAIT


def rival_for(player_id: int) -> Computer:
    return nearest_to(Rating.objects.of(player_id).value)


def race_one(room: Room) -> None:
    """Does nothing on a second click, or if a live rival has turned up meanwhile."""
    if not room.is_quick:
        raise rooms.Refused(_("In this room, it is the host who adds computers."))
    _start(room, only_if_waiting=False)


def _start(room: Room, *, only_if_waiting: bool) -> None:
    if (seat := rounds.lone_seat(room)) is None:
        return
    deal = rated_deals.take(Level.EASY)  # As the computers' ratings were measured on.
    rivals = computers.racers_on(deal, [rival_for(seat.player_id).number])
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
