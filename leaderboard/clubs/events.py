"""The races and tournaments that members start for their club."""

from collections.abc import Collection
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Count, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from game.dealing import rated_deals
from game.solver.difficulty import Level
from leaderboard.clubs import membership, names
from leaderboard.clubs.models import CALLING, Club, Event, Member, announce, events_topic
from players.models import Player
from races import rooms
from races.models import LONGEST_IDLE, Room, Seat
from races.names import Names
from races.tournaments import hosting
from races.tournaments.models import Tournament
from realtime import limits
from realtime.hub import hub
from storage.transactions import locked, write

MOST_LISTED = 6
# Rooms change with every seat and move, so those who only hear of them ask this often instead.
LOOK_AGAIN_S = 10


class RoomsClub(NamedTuple):
    """A club, as its rooms see it."""

    club_id: int

    def nicknames(self, player_ids: Collection[int]) -> dict[int, str]:
        return names.nicknames_in(self.club_id, player_ids)

    def rename(self, player: Player, nickname: str) -> None:
        if Member.even_banned.filter(club=self.club_id, player=player).exists():
            membership.join(player, Club(pk=self.club_id), nickname)
        elif self.nicknames([player.pk]):
            raise ValidationError(_("Here you keep the name that you have in the club’s history."))
        else:
            membership.require_free(self.club_id, player, nickname)


def club_of(room_id: int | None, tournament_id: int | None) -> RoomsClub | None:
    if not (room_id or tournament_id):
        return None
    is_it = Q(tournament=tournament_id) if tournament_id else Q(room=room_id)
    club_id = Event.objects.filter(is_it, shows_nicknames=True).values_list("club").first()
    return RoomsClub(*club_id) if club_id else None


def start_race(member: Member) -> Room:
    limits.CLUB_EVENTS.spend()
    rated_deals.stock_up(Level.EASY)
    return _link(member, rooms.create(member.player, Level.EASY))


def start_tournament(member: Member) -> Room:
    limits.CLUB_EVENTS.spend()
    room = hosting.create(member.player, member.club.name)
    return _link(member, room, room.tournament)


def open_in(club_ids: Collection[int]) -> list[Event]:
    """The open events, latest first, each with the number who are `present`, which may be 0."""
    now = timezone.now()
    present = Count("room__seats", filter=Q(room__seats__here_until__gt=now))
    is_open = Q(room__active_at__gt=now - LONGEST_IDLE, tournament__finished_at=None)
    events = Event.objects.filter(is_open, club__in=club_ids)
    events = events.annotate(present=present)  # type: ignore[no-redef]
    return list(events.select_related("club", "room", "tournament").order_by("-pk"))


def listed(events: list[Event]) -> list[Event]:
    """The events to list. Occupied ones go first, so that abandoned ones can't hide them."""
    on = [event for event in events if event.tournament or event.present]
    on.sort(key=lambda each: (not each.present, not each.starts_at, each.starts_at))
    return _with_starters(on[:MOST_LISTED])


def call_for(player_id: int, events: list[Event]) -> Event | None:
    """The latest event to invite the player to. One that they know of must be about to begin."""
    calling = [event for event in events if _is_calling(event)]
    if not calling:
        return None
    unmet = Event.objects.filter(pk__in=[event.pk for event in calling])
    unmet = unmet.exclude(room__seats__player=player_id).exclude(tournament__hosts=player_id)
    found = set(unmet.exclude(tournament__entrants__player=player_id).values_list("pk", flat=True))
    seats = Seat.objects.filter(player=player_id, here_until__gt=timezone.now())
    in_now = set(seats.values_list("room", flat=True))
    found |= {each.pk for each in calling if each.is_about_to_begin and each.room_id not in in_now}
    return next(iter(_with_starters([each for each in calling if each.pk in found][:1])), None)


def forget_race(instance: Room, **_signal: object) -> None:
    """Deletes a pruned room's event. A tournament's stays, for the hall of fame."""
    Event.objects.filter(room=instance, tournament=None).delete()


def _with_starters(events: list[Event]) -> list[Event]:
    """Takes the events of one club."""
    ids = {each.started_by_id for each in events if each.started_by_id}
    starters = Names(names.nicknames_in(events[0].club_id, ids) if ids else {})
    for event in events:
        event.starter = starters.of(event.started_by_id)
    return events


def _is_calling(event: Event) -> bool:
    now, tournament = timezone.now(), event.tournament
    is_new = now < event.created_at + CALLING
    if tournament is None:
        return is_new and event.present > 0
    is_near_start = event.starts_at is not None and abs(event.starts_at - now) < CALLING
    return (is_new or is_near_start) and not tournament.is_locked


@write()
def _link(member: Member, room: Room, tournament: Tournament | None = None) -> Room:
    """If the club has just been deleted, the room is an ordinary one."""
    if club := locked(Club.objects.filter(pk=member.club_id)).first():
        club.events.create(room=room, tournament=tournament, started_by_id=member.player_id)
        announce(club.pk)  # An open hall of fame begins to look out for its result.
        hub.publish_from_thread(events_topic(club.pk))
    return room
