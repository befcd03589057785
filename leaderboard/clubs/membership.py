"""Making, joining and leaving clubs. Their two trophies are granted before the records go."""

from datetime import timedelta
from functools import partial

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import DateField, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Cast
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from leaderboard.clubs import history, names
from leaderboard.clubs.models import (
    OWNER_FIRST,
    Club,
    Member,
    Placing,
    announce,
    new_code,
    new_invitation,
)
from leaderboard.dailies.days import Span
from leaderboard.models import Grant
from players import notices
from players.models import Player
from players.names import as_hidden, as_read
from realtime import limits
from storage import deletion, jobs
from storage.transactions import locked, write

TAKEN = "taken"  # The code of an error.


@write()
def create(player: Player, name: str, nickname: str) -> Club:
    club = Club.objects.create(name=name)
    join(player, club, nickname)
    return club


def join(player: Player, club: Club, nickname: str) -> None:
    """Also changes a member's nickname. Raises ValidationError in words for the form."""
    with write(player):
        if not lock_club(club.pk):
            raise ValidationError(_("That club has just been deleted."))
        if player.is_banned:
            raise ValidationError(_("You have been banned from clubs."))
        if as_hidden(nickname) in player.hidden_names:
            raise ValidationError({"nickname": _("A moderator has hidden that name. Try another.")})
        require_free(club.pk, player, nickname)
        if not club.members.filter(player=player).update(nickname=nickname):
            try:
                limits.CLUB_MEMBERS.check(club.members.count() + 1)
                limits.CLUBS_PER_PLAYER.check(player.memberships.count() + 1)
            except limits.OverLimit as error:
                raise ValidationError(error.text) from None
            club.members.create(player=player, nickname=nickname)
            Player.objects.filter(pk=player.pk).update(is_in_a_club=True)
        names.announce_nicknames(club.pk)


def require_free(club_id: int, player: Player, nickname: str) -> None:
    """A banned member's nickname is kept for them, in case the ban is lifted."""
    others = Member.even_banned.filter(club=club_id).exclude(player=player)
    if as_read(nickname) in map(as_read, others.values_list("nickname", flat=True)):
        text = _("Someone in the club has that nickname. Try another.")
        raise ValidationError({"nickname": ValidationError(text, code=TAKEN)})


def change(club: Club, **fields: str) -> None:
    Club.objects.filter(pk=club.pk).update(**fields)
    names.announce_nicknames(club.pk)  # Its invitations have its name too.


def leave(member: Member) -> bool:
    """Returns False if the member had already gone."""
    with write(Player(pk=member.player_id)):
        history.before_leaving(member)
        return end(Member.objects.filter(pk=member.pk))


@write()
def remove(member: Member) -> None:
    if leave(member):
        text = gettext_noop("You have been removed from the club “%(club)s”.")
        tell_after_commit(member.player_id, text, member.club.name)


@write()
def delete(club: Club) -> None:
    if lock_club(club.pk):
        for member in club.members.order_by(*OWNER_FIRST)[1:]:
            text = gettext_noop("The club “%(club)s” has been deleted by its owner.")
            tell_after_commit(member.player_id, text, club.name)
        _close(club)


def _close(club: Club) -> None:
    """Deletes a locked club. One with a long history is put out of reach, for a job to delete."""
    _grant(GOOD_COMPANY, with_company(club.members.all()))
    placings = club.placings.exclude(player=None)
    _grant(CLUB_CHAMPION, winning_weeks(placings))
    announce(club.pk)
    _delete_members(Member.even_banned.filter(club=club))
    row = Club.objects.filter(pk=club.pk)
    if deletion.is_small(row):
        club.delete()
    else:
        row.update(name="", invitation=new_invitation(), code=new_code())
        jobs.enqueue(DeleteClub, club.key)


class DeleteClub(deletion.Deletion):
    name = "delete-club"

    def find(self, argument: str) -> QuerySet[Club]:
        return Club.objects.filter(key=argument)


def end(memberships: QuerySet[Member]) -> bool:
    """The one way out of a club that goes on. Needs the players' locks. False if there are none."""
    members = list(memberships.select_related("club"))
    for member in members:
        _grant(GOOD_COMPANY, with_company(member.club.members.all()))
        was_owner = member.is_owner()
        _delete_members(Member.even_banned.filter(pk=member.pk))
        transaction.on_commit(partial(_after_leaving, member.club_id, was_owner=was_owner))
        announce(member.club_id)
    return bool(members)


def _delete_members(members: QuerySet[Member]) -> None:
    for player_id in members.values_list("player", flat=True):
        transaction.on_commit(partial(note_whether_in_a_club, player_id))
    members.delete()


def lock_club(club_id: int) -> Club | None:
    """Joining, handing over and deleting take turns. None if the club is gone."""
    club = locked(Club.objects.filter(pk=club_id)).first()
    return club if club and not jobs.is_waiting(DeleteClub, club.key) else None


@write()
def _after_leaving(club_id: int, *, was_owner: bool) -> None:
    if (club := lock_club(club_id)) is None:
        return
    if not Club.objects.filter(pk=club_id, members__isnull=False).exists():
        _close(club)
    elif was_owner and (heir := club.owner()):
        text = gettext_noop("The club “%(club)s” is yours now, since its owner has left.")
        tell_after_commit(heir.player_id, text, club.name)


def tell_stand_ins(changed: QuerySet[Member], *, is_banned: bool) -> None:
    """Takes the memberships of a player whose ban has just begun or ended."""
    gained = gettext_noop("The club “%(club)s” is yours now, since its owner has been banned.")
    lost = gettext_noop("The club “%(club)s” is no longer yours, since its earlier owner is back.")
    for member in changed.select_related("club"):
        other = member.club.owner(without=member)
        if other and not other.is_chosen_owner and (member.is_chosen_owner or member.pk < other.pk):
            tell_after_commit(other.player_id, gained if is_banned else lost, member.club.name)


def note_whether_in_a_club(player_id: int) -> None:
    with write(Player(pk=player_id)):
        is_member = Member.even_banned.filter(player=player_id).exists()
        Player.objects.filter(pk=player_id).update(is_in_a_club=is_member)


def tell_after_commit(player_id: int, text: str, club: str, **values: str) -> None:
    # After the commit, since a player's lock comes before a club's.
    transaction.on_commit(lambda: notices.leave(player_id, text, club=club, **values))


GOOD_COMPANY, CLUB_CHAMPION = "good-company", "club-champion"


def with_company(members: QuerySet[Member]) -> QuerySet[Member]:
    others = Member.objects.filter(club=OuterRef("club")).exclude(pk=OuterRef("pk"))
    return members.filter(Exists(others))


def winning_weeks(placings: QuerySet[Placing]) -> QuerySet[Placing]:
    """The placings that head a week's table in the hall of fame, ahead of somebody."""
    weeks = Placing.objects.filter(span=Span.WEEK, wins__gt=0)
    rivals = weeks.filter(club=OuterRef("club"), first=OuterRef("first")).exclude(pk=OuterRef("pk"))
    points, ms = OuterRef("points"), OuterRef("ms")
    is_ahead = (
        Q(points__gt=points)
        | Q(points=points, ms__lt=ms)
        | Q(points=points, ms=ms, tiebreak__lt=OuterRef("tiebreak"))
    )
    # A leaver's placing is stored before the others', which may yet beat it.
    sunday = Cast(OuterRef("first") + timedelta(days=6), DateField())
    unstored = Member.objects.filter(club=OuterRef("club"), stored_through__lt=sunday)
    won = (placings & weeks).filter(Exists(rivals), ~Exists(rivals.filter(is_ahead)))
    return won.filter(~Exists(unstored))


def _grant(trophy: str, earning: QuerySet[Member] | QuerySet[Placing]) -> None:
    lacking = earning.exclude(player__grants__trophy=trophy).values_list("player", flat=True)
    # After the commit, since a player's lock comes before a club's.
    transaction.on_commit(partial(Grant.objects.store, set(lacking), [trophy]))
