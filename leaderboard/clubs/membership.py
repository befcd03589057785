"""Making, joining and leaving clubs."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from leaderboard.clubs.models import Club, Member
from players.models import Player
from players.naming.names import as_read
from realtime import limits
from realtime.hub import hub


@transaction.atomic
def create(player: Player, name: str, nickname: str) -> Club:
    club = Club.objects.create(name=name)
    join(player, club, nickname)
    return club


@transaction.atomic
def join(player: Player, club: Club, nickname: str) -> None:
    """Also changes a member's nickname. Raises ValidationError in words for the form."""
    Club.objects.select_for_update(no_key=True).filter(pk=club.pk).first()  # One at a time.
    others = list(club.members.exclude(player=player))
    if player.is_banned:
        raise ValidationError(_("You have been banned from clubs."))
    if any(as_read(other.nickname) == as_read(nickname) for other in others):
        raise ValidationError(
            {"nickname": _("Someone in the club has that nickname. Try another.")}
        )
    if not club.members.filter(player=player).update(nickname=nickname):
        try:
            limits.CLUB_MEMBERS.check(len(others) + 1)
            limits.CLUBS_PER_PLAYER.check(player.memberships.count() + 1)
        except limits.OverLimit as error:
            raise ValidationError(error.text) from None
        club.members.create(player=player, nickname=nickname)
    announce(club.pk)


def announce(club_id: int) -> None:
    transaction.on_commit(lambda: hub.publish_from_thread(Club(pk=club_id).topic))


def member_left(instance: Member, **_signal: object) -> None:
    """However they went: by choice, removed, deleted or pruned."""
    club_id = instance.club_id
    transaction.on_commit(lambda: Club.objects.filter(pk=club_id, members=None).delete())
    announce(club_id)


def announce_player(player: Player, **_signal: object) -> None:
    """A ban takes them out of their clubs' tables, and lifting it puts them back."""
    for club_id in Club.objects.filter(members__player=player).values_list("pk", flat=True):
        announce(club_id)


def hand_over_memberships(guest: Player, account: Player, **_signal: object) -> None:
    own = {member.club_id: member for member in account.memberships.all()}
    for member in guest.memberships.all():
        if twin := own.get(member.club_id):
            max(twin, member, key=lambda each: each.pk).delete()  # The earlier may be the owner.
        announce(member.club_id)
    guest.memberships.update(player=account)
