"""The nicknames of a club's members and former members, as `races.names` asks for them."""

import secrets
from collections.abc import Collection, Sequence

from django.db.models import Min, Q, QuerySet
from django.utils import timezone

from leaderboard.clubs.models import Club, Event, Member, Placing, announce, events_topic
from leaderboard.dailies import days
from players.models import Player
from players.names import guest_name
from races import names, rooms
from races.models import LONGEST_IDLE, Racer, Room
from races.names import A_PLAYER, Names
from realtime.hub import hub
from storage.transactions import write


def nicknames_in(club_id: int, player_ids: Collection[int]) -> dict[int, str]:
    """Of those who are or have been members. Empty if it is hidden, or its player banned."""
    found = _nicknames(Member.even_banned.filter(club=club_id, player__in=[*player_ids]))
    if gone := {*player_ids} - found.keys():
        found |= _nicknames(Placing.objects.filter(club=club_id, player__in=gone, is_twin=False))
    return found


def of_placings(club_id: int, placings: Sequence[Placing], known: dict[int, str]) -> list[str]:
    """`known` holds the members' nicknames, which then take no query."""
    others = {each.player_id for each in placings if each.player_id} - known.keys()
    current = Names(known | nicknames_in(club_id, others))
    twins = {each.pk for each in placings if each.is_twin and each.player_id}
    shown = Placing.objects.filter(pk__in=twins, player__is_banned=False).exclude(nickname="")
    kept = dict.fromkeys(twins, A_PLAYER) | dict(shown.values_list("pk", "nickname"))
    return [kept.get(each.pk) or current.of(each.player_id) for each in placings]


def keep(member: Member) -> None:
    """Stores the nickname of someone who is leaving, if the club will still show them."""
    own = Placing.objects.filter(club=member.club_id, player=member.player_id, is_twin=False)
    if not own.update(nickname=member.nickname) and _events_with(member).exists():
        ids = {"club_id": member.club_id, "player_id": member.player_id}
        own.create(**ids, nickname=member.nickname, first=days.today(), tiebreak=member.pk)


def former_members(club: Club) -> list[Placing]:
    """One placing for each name that is still shown, and is no member's."""
    named = club.placings.exclude(nickname="").filter(player__is_banned=False)
    gone = named.filter(Q(is_twin=True) | ~Q(player__in=club.members.values("player")))
    firsts = gone.values("player", "nickname").annotate(earliest=Min("pk")).values("earliest")
    return list(Placing.objects.filter(pk__in=firsts).order_by("nickname"))


def hide(former: Placing) -> None:
    own = Placing.objects.filter(club=former.club_id, player=former.player_id)
    events = Event.objects.filter(club=former.club_id, shows_nicknames=True)
    its_rooms = Room.objects.filter(pk__in=events.values("room"))
    with write(its_rooms, Player.objects.filter(pk=former.player_id or 0)):
        own.filter(nickname=former.nickname).update(nickname="")
        if former.player_id and not former.is_twin:
            # Or the name would be back in a result once its room or the club has gone.
            made_up = guest_name(secrets.token_hex())
            names.store(former.player_id, made_up, its_rooms, events.values("tournament"))
        announce_nicknames(former.club_id)


def announce_nicknames(club_id: int) -> None:
    """Tells the club's pages, its invitations and its open rooms."""
    announce(club_id)
    since = timezone.now() - LONGEST_IDLE
    if open_rooms := Room.objects.filter(club_event__club=club_id, active_at__gt=since):
        hub.publish_from_thread(events_topic(club_id))
    for room in open_rooms:
        rooms.announce(room)


def _nicknames(rows: QuerySet[Member] | QuerySet[Placing]) -> dict[int, str]:
    found = rows.values_list("player", "nickname", "player__is_banned").order_by("nickname")
    return {player: "" if is_banned else name for player, name, is_banned in found.distinct()}


def _events_with(member: Member) -> QuerySet[Event]:
    player = member.player
    raced = Racer.objects.filter(game__player=player).values("race__room")
    was_there = Q(room__in=player.seats.values("room")) | Q(room__in=raced)
    was_there |= Q(tournament__in=player.entries.values("tournament")) | Q(started_by=player)
    return Event.objects.filter(was_there, club=member.club_id)
