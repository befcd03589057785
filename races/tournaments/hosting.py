"""Creating a tournament, and what its hosts can do with its rounds, settings and players."""

import re
import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from game.dealing import rated_deals
from game.solver.difficulty import Level
from players import notices
from players.models import Player
from players.names import guest_name
from races import names, rooms
from races.models import Room
from races.play import actions, rounds
from races.tournaments import running
from races.tournaments.models import Entrant, Tournament, tournament_in
from storage.transactions import write

# There is no pause without an end, since its host might never come back.
LONGER_BREAK = timedelta(minutes=2)


def create(player: Player, name: str = "") -> Room:
    """Creates a tournament and its room, in which the host has no seat."""
    rated_deals.stock_up(Level.EASY)
    with write():
        room = rooms.create(player, Level.EASY)
        room.seats.all().delete()
        Tournament.objects.create(room=room, name=name).hosts.add(player)
    return room


def note_present(room: Room, player_ids: Collection[int | None]) -> None:
    """Notes that a host is present, if one is among these players."""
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


class Person(NamedTuple):
    player_id: int
    name: str
    is_host: bool
    is_removed: bool = False
    name_is_hidden: bool = False


def people_in(room: Room) -> list[Person]:
    """Everybody who has a seat or has had one that mattered, by name."""
    hosts = set(room.tournament.hosts.values_list("pk", flat=True))
    seated, known = list(room.seats.values_list("player", flat=True)), names.names_in(room)
    people = {each: Person(each, known.of(each), each in hosts) for each in seated}
    for entrant in room.tournament.entrants.all():
        if each := entrant.player_id:
            marks = entrant.is_removed, entrant.name_is_hidden
            people[each] = Person(each, known.of(each), each in hosts, *marks)
    return sorted(people.values(), key=lambda person: person.name.casefold())


def _moderate(room: Room, host: Player, verb: str, player_id: int) -> None:
    with as_host(room, host) as tournament:
        entrant = tournament.entrants.filter(player=player_id).first()
        if entrant is None:
            if (seat := room.seats.filter(player=player_id).first()) is None:
                raise rooms.Refused(_("That player is no longer here."))
            entrant = Entrant(tournament=tournament, player_id=player_id, nickname=seat.nickname)
        match verb:
            case "hide":
                _replace_name(room, entrant)
            case "remove":
                _remove(room, player_id)
                _replace_name(room, entrant)  # The rounds that they played keep their rows.
                entrant.is_removed = True
            case "readmit" if entrant.is_removed:
                entrant.is_removed = entrant.name_is_hidden = False
            case "appoint" if not entrant.is_removed:
                # This is how a guest who hosts on a laptop gets the controls on their phone.
                tournament.hosts.add(player_id)
        entrant.save()


def _remove(room: Room, player_id: int) -> None:
    if room.tournament.hosts.filter(pk=player_id).exists():
        raise rooms.Refused(_("A host can’t be removed."))
    rounds.give_up(room, player_id)
    if room.seats.filter(player=player_id).delete()[0]:
        text = gettext_noop("The host has removed you from room %(code)s.")
        notices.leave(player_id, text, code=room.code)


def _replace_name(room: Room, entrant: Entrant) -> None:
    if not entrant.name_is_hidden:
        entrant.nickname, entrant.name_is_hidden = guest_name(secrets.token_hex()), True
        assert entrant.player_id
        names.store(entrant.player_id, entrant.nickname, [room], [])


def perform(room: Room, player: Player, sent: dict[str, str], nickname: str | None = None) -> None:
    """Does what a tournament's button says. The host's buttons take no seat."""
    word, drawn_for = sent.get("do", ""), sent.get("round", "")[:2]
    number = int(drawn_for) if drawn_for.isdecimal() else None
    about = re.fullmatch(r"(hide|remove|readmit|appoint)-([0-9]{1,18})", word)
    match word:
        case "join" | "ready" | "wait":  # Nobody is waited for, so being ready is being there.
            actions.perform(room, player, "join", nickname)
        case "start":
            if nickname is not None:
                actions.perform(room, player, "join", nickname)
            start(room, player, number)
        case "end":
            end_round(room, player, number)
        case "finish":  # After the rounds that have begun.
            with as_host(room, player) as tournament:
                if tournament.rounds_begun and not tournament.finished_at:
                    tournament.round_count = tournament.rounds_begun
                    running.finish_if_complete(tournament)
        case "longer":
            with as_host(room, player) as tournament:
                if tournament.rounds_begun and tournament.next_round_at:
                    tournament.next_round_at = timezone.now() + LONGER_BREAK
        case "lock" | "unlock":
            with as_host(room, player) as tournament:
                tournament.is_locked = word == "lock"
        case _ if about:
            _moderate(room, player, about[1], int(about[2]))
        case _:
            actions.set_up(room, player, word)
