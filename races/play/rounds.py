"""Starting and ending races. Whoever looks at a room moves it on, so no process owns a race."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from game.dealing import rated_deals
from game.engine.moves import Command
from game.models import Game
from game.play.session import GameGone, Sitting
from game.solver.difficulty import Level
from players.models import Player
from races.lobby import rooms
from races.models import MODE, TIME_LIMIT, Race, Room, Seat
from races.play import placing
from realtime.clock import now_ms
from realtime.limits import OverLimit

# A second for the board to reach everybody, and then 3-2-1.
LEAD = timedelta(seconds=4)
# Whoever completes a quick race's pair has the whole page still to load.
QUICK_LEAD = timedelta(seconds=6)


def advance(room: Room) -> Race | None:
    """Does whatever has fallen due, and returns the room's latest race."""
    race = room.races.order_by("pk").last()
    if race and settle(race):
        rooms.announce(room)
    with suppress(OverLimit):  # No deal yet. The next look tries again.
        return _start(room, only_if_ready=True) or race
    return race


def start_as_host(room: Room, player: Player) -> None:
    rooms.require_host(room, player)
    if _start(room, only_if_ready=False) is None and not is_being_raced(room):
        raise rooms.Refused(_("A race takes two. Share the link, and wait for somebody."))


@contextmanager
def starting(room: Room) -> Iterator[None]:
    with rooms.changing(room):
        # The players before their seats, as logging in does, or the two could deadlock.
        Player.objects.lock(seats__room=room)
        yield


def begin(room: Room, deal: str, seats: list[Seat]) -> Race:
    """Call it within `starting`."""
    for earlier in room.races.filter(is_over=False):
        settle(earlier, at_once=True)
    lead = QUICK_LEAD if room.is_quick and len(seats) > 1 and not room.races.exists() else LEAD
    race = room.races.create(deal=deal, starts_at=timezone.now() + lead)
    games = Game.objects.bulk_create(
        Game(
            player_id=seat.player_id,
            mode=MODE,
            deal=deal,
            against_the_clock=True,
            created_at=race.starts_at,
            deadline=race.starts_at + TIME_LIMIT,
        )
        for seat in seats
    )
    for seat, game in zip(seats, games, strict=True):
        race.racers.create(game=game, nickname=seat.nickname)
    room.seats.update(is_ready=False)
    room.is_waiting = False
    return race


def settle(race: Race, *, at_once: bool = False) -> bool:
    """Ends the race if every game has ended or its time is up. Returns whether this did."""
    if race.is_over:
        return False
    unfinished = Game.objects.filter(racers__race=race, outcome="")
    if at_once or timezone.now() >= race.starts_at + TIME_LIMIT:
        _end(unfinished, Command.TIME_UP)
    if unfinished.exists():
        return False
    with transaction.atomic():
        placing.give_places(race)
        race.is_over = True
        race.save(update_fields=["is_over"])
    return True


def leave(room: Room, player: Player) -> None:
    """A race that they are in is given up."""
    with rooms.changing(room):
        _end(room.unfinished_games().filter(player=player), Command.GIVE_UP)
        if room.seats.filter(player=player).delete()[0]:
            room.is_waiting = False


def is_being_raced(room: Room) -> bool:
    around = room.seats.filter(here_until__gt=timezone.now() - rooms.PATIENCE).values("player")
    return room.unfinished_games().filter(player__in=around).exists()


def _start(room: Room, *, only_if_ready: bool) -> Race | None:
    def starters() -> list[Seat]:
        seats = rooms.present(room)
        is_wanted = len(seats) > 1 and (not only_if_ready or all(seat.is_ready for seat in seats))
        return seats if is_wanted and not is_being_raced(room) else []

    if not starters():
        return None
    deal = rated_deals.take(Level(room.level))  # It may wait, so not while the room is locked.
    with starting(room):
        return begin(room, str(deal), seats) if (seats := starters()) else None


def _end(games: QuerySet[Game], how: Command) -> None:
    for game in games.order_by("player"):  # Each locks its player, so in one order everywhere.
        with suppress(GameGone):
            Sitting(game).end(how, now_ms())
