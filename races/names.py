"""What a player is called in a room or a club. Every table, push, replay and file asks here."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple, Protocol, cast

from django.db.models import Q
from django.utils.translation import gettext_lazy

from players.models import Player
from races.models import Race, Racer, Room, Seat
from races.tournaments.models import Entrant, Tournament, tournament_in

# Lazy, since one reading of a room is drawn in every language.
A_PLAYER = cast("str", gettext_lazy("A player"))


class Club(Protocol):
    """The club that a room was made for."""

    def nicknames(self, player_ids: Collection[int]) -> dict[int, str]:
        """Of those who are or have been members. A hidden one is empty."""

    def rename(self, player: Player, nickname: str) -> None:
        """A member's new nickname is the club's too. Raises ValidationError for the player."""


# Each is given a room's id and a tournament's, of which one may be None.
CLUB_FINDERS: list[Callable[[int | None, int | None], Club | None]] = []


class Names(NamedTuple):
    nicknames: Mapping[int, str] = {}  # By player. A hidden one is empty.
    usual: Mapping[int, str] = {}  # For those who have none.
    club: Club | None = None
    from_club: Collection[int] = ()  # The players whose nickname is the club's.

    def of(self, player_id: int | None) -> str:
        """Empty for a deleted player."""
        if player_id is None:
            return ""
        return self.nicknames.get(player_id, self.usual.get(player_id)) or A_PLAYER

    def of_racer(self, racer: Racer) -> str:
        is_hiding = racer.is_ghost and racer.game.player.is_unlisted
        return A_PLAYER if is_hiding else self.of(racer.game.player_id)


def names_in(
    place: Room | Race | Tournament, visitor: Player | None = None, club: Club | None = None
) -> Names:
    """The same for a room, its races and its tournament. `visitor` need have no seat yet.

    A ban goes before a name that the host has hidden, that before the club's nickname, and that
    before the room's own.
    """
    room, tournament = _ids_of(place)
    rows = _stored_in(room, tournament, place.pk if isinstance(place, Race) else None)
    usual = {visitor.pk: visitor.name} if visitor else {}
    usual |= {row.player_id: row.usual for row in rows}
    club = club or next(filter(None, (find(room, tournament) for find in CLUB_FINDERS)), None)
    from_club = club.nicknames(usual) if club else {}
    nicknames = {row.player_id: row.nickname for row in rows if row.nickname} | from_club
    nicknames |= {row.player_id: row.nickname for row in rows if row.is_the_hosts}
    nicknames |= {row.player_id: "" for row in rows if row.is_banned}
    return Names(nicknames, usual, club, from_club)


def store(player_id: int, nickname: str, rooms: Iterable[Any], tournaments: Iterable[Any]) -> None:
    """Writes every copy, since a result outlasts its room. Takes rows or their ids."""
    Seat.objects.filter(player=player_id, room__in=rooms).update(nickname=nickname)
    is_there = Q(race__room__in=rooms) | Q(race__tournament__in=tournaments)
    Racer.objects.filter(is_there, game__player=player_id).update(nickname=nickname)
    Entrant.objects.filter(player=player_id, tournament__in=tournaments).update(nickname=nickname)


class _Stored(NamedTuple):
    player_id: int
    usual: str
    is_banned: bool
    nickname: str
    is_the_hosts: bool = False  # Made up, in place of one that the host has hidden.


def _ids_of(place: Room | Race | Tournament) -> tuple[int | None, int | None]:
    if isinstance(place, Room):
        tournament = tournament_in(place)
        return place.pk, tournament.pk if tournament else None
    return place.room_id, place.tournament_id if isinstance(place, Race) else place.pk


def _stored_in(room: int | None, tournament: int | None, race: int | None) -> list[_Stored]:
    """If they differ, as after a log-in, the last is the one that counts."""
    own = ("player", "player__name", "player__is_banned", "nickname")
    rows: list[tuple[Any, ...]] = []
    if room or race:
        racers = Racer.objects.filter(Q(race__room=room) if room else Q(race=race))
        played = racers.values_list(*(f"game__{each}" for each in own[:-1]), "nickname")
        rows += played.order_by("nickname").distinct()
    if room:
        rows += Seat.objects.filter(room=room).values_list(*own)
    if tournament:
        entrants = Entrant.objects.filter(tournament=tournament).exclude(player=None)
        rows += entrants.values_list(*own, "name_is_hidden")
    return [_Stored(*row) for row in rows]
