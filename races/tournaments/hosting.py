"""Making a tournament, and what its hosts can do with its rounds and settings."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from game.dealing import rated_deals
from game.solver.difficulty import Level
from players.models import Player
from races.lobby import rooms
from races.models import Room
from races.play import rounds
from races.tournaments import running
from races.tournaments.models import Tournament, tournament_in
from storage.transactions import write

LONGER_BREAK = timedelta(minutes=2)


def create(player: Player, name: str = "") -> Tournament:
    """Its host takes no seat."""
    rated_deals.stock_up(Level.EASY)
    with write():
        room = rooms.create(player, Level.EASY)
        room.seats.all().delete()
        tournament = Tournament.objects.create(room=room, name=name)
        tournament.hosts.add(player)
    return tournament


def note_present(room: Room, player_ids: Collection[int | None]) -> None:
    """Of those who have one of its pages open."""
    if tournament := tournament_in(room):
        awaited = Tournament.objects.filter(pk=tournament.pk, rounds_begun=0, hosts__in=player_ids)
        awaited.update(host_seen_at=timezone.now())


@contextmanager
def as_host(room: Room, player: Player) -> Iterator[Tournament]:
    """Gives the tournament as it is under the room's lock, and saves it."""
    with rounds.starting(room):
        rooms.require_host(room, player)
        room.tournament.host_seen_at = timezone.now()
        yield room.tournament
        room.tournament.save()


def start(room: Room, player: Player, number: int | None) -> None:
    """`number` is the round that the button was drawn for, so that an old page starts no other."""
    is_standing_in = room.tournament.lacks_host and rooms.is_first_here(room, player)
    if not is_standing_in:
        rooms.require_host(room, player)
    running.count_round(room)
    rooms.require_unfinished(room)
    number = number or room.tournament.rounds_counted + 1
    running.begin_round(room, number)
    if room.tournament.rounds_begun + 1 == number and not room.tournament.is_in_round:
        raise rooms.Refused(_("There aren’t enough players yet. Wait for more, or add a computer."))


def end_round(room: Room, player: Player, number: int | None) -> None:
    with as_host(room, player) as tournament:
        begun = tournament.races.filter(is_over=False, starts_at__lt=timezone.now())
        for race in begun.filter(round_number=number or tournament.rounds_begun):
            rounds.cut_short(race)
    running.count_round(room)


def lengthen_break(room: Room, player: Player) -> None:
    """There is no pause without an end, since its host might never come back."""
    with as_host(room, player) as tournament:
        if tournament.rounds_begun and tournament.next_round_at:
            tournament.next_round_at = timezone.now() + LONGER_BREAK


def set_lock(room: Room, player: Player, *, is_locked: bool) -> None:
    with as_host(room, player) as tournament:
        tournament.is_locked = is_locked


def finish(room: Room, player: Player) -> None:
    """With the rounds that have been played. One that is on is played to its end."""
    with as_host(room, player) as tournament:
        if tournament.rounds_begun and not tournament.finished_at:
            tournament.round_count = tournament.rounds_begun
            running.finish_if_complete(tournament)


def arrange(room: Room, player: Player, changes: dict[str, Any]) -> None:
    """Takes a `TournamentForm`'s changes, for the rounds to come."""
    with as_host(room, player) as tournament:
        tournament.name = changes.get("name", tournament.name)
        if tournament.finished_at:
            return
        room.level = changes.get("level", room.level)
        tournament.minutes = changes.get("minutes", tournament.minutes)
        round_count = changes.get("round_count", tournament.round_count)
        tournament.round_count = max(round_count, tournament.rounds_counted + 1)
        if "starts_at" in changes and not tournament.rounds_begun:
            tournament.starts_at = tournament.next_round_at = changes["starts_at"]
            room.active_at = tournament.starts_at or timezone.now()  # Or it might expire first.
    rated_deals.stock_up(Level(room.level))
