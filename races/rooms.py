"""Rooms and their seats: creating, finding, joining and setting up a room."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from game.computers import COMPUTERS
from game.play import log
from game.solver.difficulty import Level
from players import notices
from players.models import Player
from players.names import as_hidden, as_read
from races import names
from races.models import Race, Room, Seat, read_code
from races.tournaments.models import Entrant, Tournament, tournament_in
from realtime import limits
from realtime.hub import hub
from storage.transactions import Rows, outside_form, write

LEASE = timedelta(seconds=15)
# After a page has closed: long enough for a reload.
LINGER = timedelta(seconds=6)
# Someone who has been away for this long holds up no result, rematch or newcomer.
PATIENCE = timedelta(minutes=1)


class Refused(Exception):
    """In words for the player."""

    status = 409


class NoRoom(Refused):
    status = 404


class NotHost(Refused):
    def __init__(self) -> None:
        super().__init__(_("Only the host can do that."))


class Finished(Refused):
    def __init__(self, tournament: Tournament) -> None:
        super().__init__(_("That tournament is over."))
        self.tournament = tournament


class LongFinished(Finished, NoRoom):
    """Its room has expired too."""


class Cancelled(NoRoom):
    def __init__(self, tournament: Tournament) -> None:
        super().__init__(_("The host has cancelled that tournament."))
        self.tournament = tournament


def find(typed: str) -> Room:
    room = Room.objects.filter(code=read_code(typed) or "").select_related("tournament").first()
    if room is None:
        raise NoRoom(_("There is no room with that code. Check it, or ask for the link."))
    if (tournament := tournament_in(room)) and tournament.is_cancelled:
        raise Cancelled(tournament)
    if room.has_expired:
        if tournament and tournament.rounds_begun:
            raise LongFinished(tournament)
        raise NoRoom(_("That room has expired, as nobody has used it for two hours."))
    return room


@contextmanager
def changing(room: Room, *also_locked: Rows) -> Iterator[None]:
    """One change at a time, to the room as it is by then. Everybody in it is told afterwards."""
    with write(room, *also_locked):
        room.refresh_from_db()
        yield
        room.active_at = max(room.active_at, timezone.now())
        room.save()
        announce(room)


def announce(room: Room) -> None:
    hub.publish_from_thread(room.topic)


def announce_race(race: Race) -> None:
    hub.publish_from_thread(race.topic)
    if race.room:
        announce(race.room)


def create(player: Player, level: Level) -> Room:
    limits.NEW_ROOMS.spend()
    while True:
        try:
            with write():
                room = Room.objects.create(level=level)
                add_seat(room, player)
                return room
        except IntegrityError:
            player.refresh_from_db()  # The code was taken, unless it is the player who has gone.


def add_seat(room: Room, player: Player, *, is_ready: bool = False) -> Seat:
    withdraw_elsewhere(room, player)
    return room.seats.create(player=player, is_ready=is_ready, here_until=timezone.now() + LEASE)


def withdraw_elsewhere(room: Room, player: Player) -> None:
    """Going to one room withdraws Ready in the others. A wait for a rival ends with its page."""
    ready = player.seats.filter(is_ready=True, room__is_waiting=False).exclude(room=room)
    for seat in ready.select_related("room"):
        Seat.objects.filter(pk=seat.pk).update(is_ready=False)
        announce(seat.room)


def require_unfinished(room: Room) -> None:
    if (tournament := tournament_in(room)) and tournament.finished_at:
        raise (Cancelled if tournament.is_cancelled else Finished)(tournament)


def require_space(room: Room, player: Player | None) -> Seat | None:
    """Returns the seat that would have to go, if any."""
    seats = list(room.seats.all())
    if player and any(seat.player_id == player.pk for seat in seats):
        return None
    _require_open_door(room, player)
    if len(seats) < room.most_seats:
        return None
    # Nobody loses the seat of a race that they are in, or of a tournament that they have played.
    kept = {*room.unfinished_games().values_list("player", flat=True)}
    kept |= {*Entrant.objects.filter(tournament__room=room).values_list("player", flat=True)}
    others = (seat for seat in seats if seat.player_id not in kept)
    longest_away = min(others, key=lambda seat: seat.here_until, default=None)
    if longest_away is None or longest_away.here_until > timezone.now() - PATIENCE:
        raise _full(room)
    return longest_away


def _require_open_door(room: Room, player: Player | None) -> None:
    if (tournament := tournament_in(room)) is None:
        return
    entrant = _entrant(room, player)
    if entrant and entrant.is_removed:
        raise Refused(_("The host has removed you from that tournament."))
    require_unfinished(room)
    if is_locked_out(tournament, player):
        raise Refused(_("That tournament is locked. Ask its host to let you in."))


def is_locked_out(tournament: Tournament, player: Player | None) -> bool:
    """Without a seat. A locked door stops neither a host nor anybody who has been dealt in."""
    if not tournament.is_locked or tournament.is_hosted_by(player):
        return False
    return player is None or not (
        tournament.entrants.filter(player=player).exists()
        or tournament.races.filter(racers__game__player=player).exists()
    )


def _entrant(room: Room, player: Player | None) -> Entrant | None:
    tournament = tournament_in(room)
    return tournament.entrants.filter(player=player).first() if tournament and player else None


def _full(room: Room) -> Refused:
    if tournament_in(room):
        return Refused(_("That tournament is full. It has seats for a hundred."))
    return Refused(_("That room is full. It has seats for twelve."))


def join(room: Room, player: Player) -> None:
    """Coming back to one's seat doesn't count as using the room."""
    # Not for a tab that only reconnects, which its player may not be looking at.
    if room.seats.filter(player=player, here_until__lte=timezone.now()).exists():
        withdraw_elsewhere(room, player)
    if renew(room, [player.pk]):
        announce(room)
        return
    with changing(room):
        if vacated := require_space(room, player):
            text = gettext_noop("Room %(code)s was full, so your seat went to somebody else.")
            notices.leave(vacated.player_id, text, code=room.code)
            vacated.delete()
        if not room.seats.filter(player=player).exists():
            add_seat(room, player)
            room.is_waiting = False
            del room.computers[room.most_seats - room.seats.count() :]  # People go first.


def renew(room: Room, player_ids: Collection[int], lease: timedelta = LEASE) -> int:
    return room.seats.filter(player__in=player_ids).update(here_until=timezone.now() + lease)


def present(room: Room, *, surely: bool = False) -> list[Seat]:
    """The host first. `surely` leaves out those whose page has just closed."""
    return list(room.seats.filter(here_until__gt=timezone.now() + LINGER * surely))


def was_around(moment: datetime) -> Q:
    """For racers: whether they have had their seat or made a move since a minute before."""
    since = moment - PATIENCE
    seated = Seat.objects.filter(
        room=OuterRef("race__room"), player=OuterRef("game__player"), here_until__gt=since
    )
    # A board can be played while the room's own socket is down.
    return Q(Exists(seated)) | log.active_after(OuterRef("game"), since)


def to_return_to(room: Room | None, player: Player | None) -> Room | None:
    """Returns the room only to those who sit in it, since its address is its invitation."""
    is_seated = player and room and room.seats.filter(player=player).exists()
    return room if room and is_seated and not room.has_expired else None


def require_host(room: Room, player: Player) -> None:
    tournament = tournament_in(room)
    if not (tournament.is_hosted_by(player) if tournament else is_first_here(room, player)):
        raise NotHost


def is_first_here(room: Room, player: Player) -> bool:
    """They count as here themselves, since they may be at the screen."""
    seat = room.seats.filter(Q(here_until__gt=timezone.now()) | Q(player=player)).first()
    return seat is not None and seat.player_id == player.pk


def rename(room: Room, player: Player, nickname: str) -> None:
    """An empty nickname means the player's usual name, or the one in the room's club."""
    if nickname and as_hidden(nickname) in player.hidden_names:
        raise Refused(_("A moderator has hidden that name. Try another."))
    if room.is_quick:
        raise Refused(_("In a quick race, everybody goes by their usual name."))
    with outside_form(), changing(room):  # Commits, since a club's lock is the last of all.
        entrant = _entrant(room, player)
        if entrant and entrant.name_is_hidden:
            raise Refused(_("The host has hidden your name, so it stays as it is."))
        require_unfinished(room)
        known = names.names_in(room, player)
        taken = [str(known.of(other)) for other in known.usual if other != player.pk]
        taken += [each.name for each in COMPUTERS.values()]
        if nickname and as_read(nickname) in map(as_read, taken):
            raise Refused(_("Someone in the room has that name. Try another."))
        if known.club and nickname and nickname != known.of(player.pk):
            try:
                known.club.rename(player, nickname)
            except ValidationError as error:
                raise Refused(" ".join(error.messages)) from None
        if nickname or player.pk not in known.from_club:
            names.store(player.pk, nickname, [room], [entrant.tournament_id] if entrant else [])


def set_ready(room: Room, player: Player, *, is_ready: bool) -> None:
    with changing(room):
        # The second click of a double one may come after the start, and must not ask for a rematch.
        is_ready &= not room.unfinished_games().filter(player=player).exists()
        room.seats.filter(player=player).update(is_ready=is_ready)
    if is_ready:
        withdraw_elsewhere(room, player)


def seat_computer(room: Room, player: Player, number: int, *, is_wanted: bool) -> None:
    if room.is_quick:
        raise Refused(_("Computers can’t be added to a quick race."))
    with changing(room):
        require_host(room, player)
        others = set(room.computers) - {number}
        if is_wanted and room.seats.count() + len(others) >= room.most_seats:
            raise _full(room)
        room.computers = sorted(others | {number} if is_wanted else others)
