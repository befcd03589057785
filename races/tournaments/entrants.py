"""What a host can do about one player."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from players import notices
from players.models import Player
from players.names import guest_name
from races.lobby import rooms
from races.models import Racer, Room, shown_name
from races.play import rounds
from races.tournaments.hosting import as_host
from races.tournaments.models import Entrant


class Person(NamedTuple):
    player_id: int
    name: str
    is_host: bool
    is_removed: bool = False
    name_is_hidden: bool = False


def people_in(room: Room) -> list[Person]:
    """Everybody who has a seat or has had one that mattered, by name."""
    hosts = set(room.tournament.hosts.values_list("pk", flat=True))
    people = {
        seat.player_id: Person(seat.player_id, seat.name, seat.player_id in hosts)
        for seat in room.seats.select_related("player")
    }
    for entrant in room.tournament.entrants.select_related("player"):
        if player := entrant.player:
            name = shown_name(player, entrant.nickname)
            marks = entrant.is_removed, entrant.name_is_hidden
            people[player.pk] = Person(player.pk, name, player.pk in hosts, *marks)
    return sorted(people.values(), key=lambda person: person.name.casefold())


def hide_name(room: Room, host: Player, player_id: int) -> None:
    with _dealing_with(room, host, player_id) as entrant:
        _replace_name(room, entrant)


def remove(room: Room, host: Player, player_id: int) -> None:
    """Their name goes too, since the rounds that they played keep their rows."""
    with _dealing_with(room, host, player_id) as entrant:
        if room.tournament.hosts.filter(pk=player_id).exists():
            raise rooms.Refused(_("A host can’t be removed."))
        _replace_name(room, entrant)
        entrant.is_removed = True
        rounds.give_up(room, player_id)
        if room.seats.filter(player=player_id).delete()[0]:
            text = gettext_noop("The host has removed you from room %(code)s.")
            notices.leave(player_id, text, code=room.code)


def readmit(room: Room, host: Player, player_id: int) -> None:
    with _dealing_with(room, host, player_id) as entrant:
        if entrant.is_removed:
            entrant.is_removed = entrant.name_is_hidden = False


def appoint(room: Room, host: Player, player_id: int) -> None:
    """This is how a guest who hosts on a laptop gets the controls on their phone."""
    with _dealing_with(room, host, player_id) as entrant:
        if not entrant.is_removed:
            room.tournament.hosts.add(player_id)


@contextmanager
def _dealing_with(room: Room, host: Player, player_id: int) -> Iterator[Entrant]:
    with as_host(room, host) as tournament:
        entrant = tournament.entrants.filter(player=player_id).first()
        if entrant is None:
            if (seat := room.seats.filter(player=player_id).first()) is None:
                raise rooms.Refused(_("That player is no longer here."))
            entrant = Entrant(tournament=tournament, player_id=player_id, nickname=seat.nickname)
        yield entrant
        entrant.save()


def _replace_name(room: Room, entrant: Entrant) -> None:
    if not entrant.name_is_hidden:
        entrant.nickname, entrant.name_is_hidden = guest_name(secrets.token_hex()), True
        room.seats.filter(player=entrant.player_id).update(nickname=entrant.nickname)
        racers = Racer.objects.filter(race__room=room, game__player=entrant.player_id)
        racers.update(nickname=entrant.nickname)
