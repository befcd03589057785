"""Starting and ending races, by a player's command or by a job. No process owns a race."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from datetime import timedelta
from random import Random

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from game import computers
from game.dealing import rated_deals, solver_pools
from game.engine.deal import Deal
from game.engine.moves import Command
from game.live.consumer import tell_open_boards
from game.models import Game
from game.play.session import GameGone, GameSession
from game.solver.difficulty import Level
from players import notices
from players.models import Player
from races import rooms
from races.models import (
    MODE,
    MOST_SEATS,
    TIME_LIMIT,
    ComputerRacer,
    Ending,
    Race,
    Racer,
    Room,
    Seat,
)
from races.names import names_in
from races.play import placing, stakes
from realtime.limits import OverLimit
from storage import jobs, sql, uptime
from storage.clock import now_ms
from storage.transactions import lock, locked, write

# A second for the board to reach everybody, and then 3-2-1.
LEAD = timedelta(seconds=4)
# Whoever completes a quick race's pair has the whole page still to load.
QUICK_LEAD = timedelta(seconds=6)
CROWD_LEAD = timedelta(seconds=7)  # A hundred boards can take one process four seconds.
LONE_LEAD = timedelta(seconds=3)  # Against a computer, there is nobody else's board to wait for.


class StartRace(jobs.Task):
    """For a room that is ready although nobody has just said so, as when the last unready left."""

    name = "start race"
    check_every_s = 1

    def due(self) -> list[str]:
        now = timezone.now()
        if not sql.exists(Seat, "is_ready AND here_until > %s", sql.moment(now)):
            return []  # Far cheaper, and asked every second.
        ready = Seat.objects.filter(is_ready=True, here_until__gt=now)
        counted = ready.values("room").annotate(count=Count("pk"))
        with_rival = counted.filter(Q(count__gt=1) | ~Q(room__computers=[])).values("room")
        return [room.code for room in Room.objects.filter(pk__in=with_rival) if _starters(room)]

    def work(self, argument: str) -> None:
        for room in Room.objects.filter(code=argument):
            start_if_ready(room)  # Safe to repeat, since it looks again under the room's lock.


class SettleRace(jobs.Task):
    """For a race whose time is up, or whose last racers have been deleted or have gone."""

    name = "settle race"
    check_every_s = 1

    def due(self) -> list[str]:
        if not sql.exists(Race, "NOT is_over"):  # Far cheaper, and asked every second.
            return []
        return list(_due_to_end().values_list("key", flat=True))

    def work(self, argument: str) -> None:
        for race in Race.objects.filter(key=argument).select_related("room"):
            with write_in(race.room):
                # Unless they have just come back, or the site has.
                if not uptime.is_in_gap() and (due := _due_to_end().filter(pk=race.pk).first()):
                    call_time(due)


def start_if_ready(room: Room) -> None:
    """Starts a race once the caller's transaction has committed, since it waits for a deal."""

    def start() -> None:
        with suppress(OverLimit):  # No deal yet. `StartRace` tries again.
            _start(room, only_if_ready=True)

    transaction.on_commit(start)


def start_as_host(room: Room, player: Player) -> None:
    rooms.require_host(room, player)
    if _start(room, only_if_ready=False) is None and not is_being_raced(room):
        raise rooms.Refused(_("A race takes two. Share the link, or add a computer."))


def starting(room: Room) -> AbstractContextManager[None]:
    """A change to the room that may begin or end games, so its players are locked too."""
    return rooms.changing(room, _seated(room))


def computer_on(deal: Deal, number: int) -> ComputerRacer:
    """Works out a computer's whole game, unsaved. It waits for the solver, so hold no lock."""
    played = solver_pools.pool.run_from_thread(
        computers.race, deal, computers.COMPUTERS[number].style, Random()
    )
    racer = ComputerRacer(
        number=number, ms=played.ms, moves=played.moves, cards_left=played.cards_left
    )
    racer.set_actions(played.log)
    return racer


def begin(
    room: Room,
    deal: str,
    seats: list[Seat],
    rivals: Sequence[ComputerRacer] = (),
    ghost: Game | None = None,
    *,
    time_limit: timedelta = TIME_LIMIT,
) -> Race:
    """Creates a race and its games. Call it within `starting`."""
    for earlier in room.races.filter(is_over=False):
        call_time(earlier)
    # Nobody's rating is put at stake by a host who starts without them.
    is_agreed = len(seats) == 1 or all(seat.is_ready for seat in seats)
    race = room.races.create(
        deal=deal,
        starts_at=timezone.now() + _lead(room, seats, rivals),
        time_limit=time_limit,
        is_rated=room.is_quick and len(seats) + len(rivals) == 2 and is_agreed,
    )
    games = Game.objects.bulk_create(
        Game(
            player_id=seat.player_id,
            mode=MODE,
            deal=deal,
            against_the_clock=True,
            is_fresh=ghost is None,
            created_at=race.starts_at,
            deadline=race.starts_at + time_limit,
        )
        for seat in seats
    )
    nicknames = names_in(room).nicknames
    racers = Racer.objects.bulk_create(
        Racer(race=race, game=game, nickname=nicknames.get(seat.player_id) or seat.nickname)
        for seat, game in zip(seats, games, strict=True)
    )
    race.computers.add(*rivals, bulk=False)
    if ghost:
        race.racers.create(game=ghost, is_ghost=True, ending=Ending.WON)
    if race.is_rated:
        stakes.enter(racers[0], rivals[0] if rivals else racers[1])
        if not rivals:
            stakes.enter(racers[1], racers[0])
    _tell_those_left_out(room, seats)
    room.seats.filter(is_ready=True).update(is_ready=False)
    room.is_waiting = False
    return race


@write()
def call_time(race: Race) -> None:
    """Ends a race. Before its deadline, call it only if all who are left have gone away."""
    deadline = race.starts_at + race.time_limit
    is_early = timezone.now() < deadline
    _end(race.unfinished_games(), Command.TIME_UP)
    stopped = race.racers.filter(ending=Ending.TIME_UP)
    if is_early:
        stopped.update(ending=Ending.WENT_AWAY)
    else:
        stopped.filter(~rooms.was_around(deadline)).update(ending=Ending.TIME_UP_AWAY)
    settle(race)


def cut_short(race: Race) -> None:
    """Stops everybody now, the computers too. Call it within `starting`."""
    played = min(race.time_limit, timezone.now() - race.starts_at)
    _end(race.unfinished_games(), Command.TIME_UP)
    for rival in race.computers.filter(race__is_over=False):
        rival.cut_short(Deal.parse(race.deal), played)
        rival.save()
    settle(race)


@write()
def settle(race: Race) -> None:
    """Gives the places, once, if every game has ended, and rates whoever can be rated."""
    still_open = Race.objects.filter(pk=race.pk, is_over=False)
    if (current := locked(still_open).first()) is None:
        return
    if not race.unfinished_games().exists():
        placing.give_places(current)
        still_open.update(is_over=True)
        current.refresh_from_db()
        rooms.announce_race(race)
    stakes.rate(current)


def leave(room: Room, player: Player) -> None:
    """Gives up the player's seat, and any race that they are in."""
    with rooms.changing(room):
        give_up(room, player.pk)
        if room.seats.filter(player=player).delete()[0]:
            room.is_waiting = False
    start_if_ready(room)


def give_up(room: Room, player_id: int) -> None:
    _end(room.unfinished_games().filter(player=player_id), Command.GIVE_UP)


def is_being_raced(room: Room) -> bool:
    around = room.seats.filter(here_until__gt=timezone.now() - rooms.PATIENCE).values("player")
    return room.unfinished_games().filter(player__in=around).exists()


def lone_seat(room: Room) -> Seat | None:
    """The only occupied seat of a quick race's room, unless a race is on."""
    seats = rooms.present(room)
    return seats[0] if room.is_quick and len(seats) == 1 and not is_being_raced(room) else None


def _lead(room: Room, seats: list[Seat], rivals: Sequence[ComputerRacer]) -> timedelta:
    if len(seats) > MOST_SEATS:
        return CROWD_LEAD
    if room.is_quick and rivals:
        return LONE_LEAD
    return QUICK_LEAD if room.is_quick and len(seats) > 1 and not room.races.exists() else LEAD


def _due_to_end() -> QuerySet[Race]:
    now = timezone.now()
    racers = Racer.objects.filter(race=OuterRef("pk"), is_ghost=False)
    racing = racers.filter(game__outcome="")
    # Until somebody has finished, nobody waits for a result, and anybody may still come back.
    is_deserted = Exists(racers.exclude(game__outcome="")) & ~Exists(
        racing.filter(rooms.was_around(now))
    )
    is_due = Q(starts_at__lte=now - F("time_limit")) | ~Exists(racing) | is_deserted
    is_stranded = Q(starts_at__gt=now + TIME_LIMIT)  # Begun by a clock that was ahead.
    return Race.objects.filter(is_due | is_stranded, is_over=False)


def write_in(room: Room | None) -> AbstractContextManager[None]:
    """The locks of `starting`, for a job, which doesn't count as using the room."""
    return write(room, _seated(room)) if room else write()


def _seated(room: Room) -> QuerySet[Player]:
    return Player.objects.filter(seats__room=room)


def _tell_those_left_out(room: Room, starters: list[Seat]) -> None:
    text = gettext_noop(
        "The race in room %(code)s began without you, since you had left the room’s page."
    )
    for seat in room.seats.filter(is_ready=True).exclude(pk__in=[each.pk for each in starters]):
        notices.leave(seat.player_id, text, code=room.code)


def _start(room: Room, *, only_if_ready: bool) -> Race | None:
    if not _starters(room, only_if_ready):
        return None
    deal = rated_deals.take(Level(room.level))  # It may wait, so not while the room is locked.
    played = [computer_on(deal, number) for number in room.computers]
    with starting(room):
        seats = _starters(room, only_if_ready)
        rivals = [each for each in played if each.number in room.computers]
        if not seats or len(seats) + len(rivals) < 2:
            return None
        return begin(room, str(deal), seats, rivals)


def _starters(room: Room, only_if_ready: bool = True) -> list[Seat]:
    seats = rooms.present(room)
    has_field = len(seats) + len(room.computers) > 1
    is_wanted = has_field and (not only_if_ready or all(seat.is_ready for seat in seats))
    return seats if is_wanted and not is_being_raced(room) else []


def _end(games: QuerySet[Game], how: Command) -> None:
    """Call it within `write`."""
    at = now_ms()
    lock(Player.objects.filter(pk__in=games.values("player")))
    for game in games.order_by("pk"):
        with suppress(GameGone):
            GameSession(game, is_shown=False).end(how, at)
        tell_open_boards(game)
