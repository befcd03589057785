"""Making, joining and leaving clubs."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from leaderboard.clubs import history
from leaderboard.clubs.models import Club, Member, announce, new_code, new_invitation
from players import notices
from players.models import Player
from players.naming.names import as_hidden, as_read
from realtime import limits
from storage import deletion, jobs
from storage.transactions import locked, write

# Sent inside the transaction, with `instance`, while the club still has its members and placings.
club_closing = Signal()


@write()
def create(player: Player, name: str, nickname: str) -> Club:
    club = Club.objects.create(name=name)
    join(player, club, nickname)
    return club


def join(player: Player, club: Club, nickname: str) -> None:
    """Also changes a member's nickname. Raises ValidationError in words for the form."""
    with write(player):
        if not _lock(club.pk):
            raise ValidationError(_("That club has just been deleted."))
        others = list(club.members.exclude(player=player))
        if player.is_banned:
            raise ValidationError(_("You have been banned from clubs."))
        if as_hidden(nickname) in player.hidden_names:
            raise ValidationError({"nickname": _("A moderator has hidden that name. Try another.")})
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
            Player.objects.filter(pk=player.pk).update(is_in_a_club=True)
        announce(club.pk)


def rename(club: Club, name: str) -> None:
    Club.objects.filter(pk=club.pk).update(name=name)
    announce(club.pk)


def renew_invitation(club: Club) -> None:
    Club.objects.filter(pk=club.pk).update(invitation=new_invitation(), code=new_code())
    announce(club.pk)


def leave(member: Member) -> bool:
    """False if they had already gone."""
    with write(Player(pk=member.player_id)):
        history.before_leaving(member)
        return bool(Member.objects.filter(pk=member.pk).delete()[0])


@write()
def remove(member: Member) -> None:
    if leave(member):
        text = gettext_noop("You have been removed from the club “%(club)s”.")
        _tell_after_commit(member.player_id, text, member.club.name)


@write()
def delete(club: Club) -> None:
    if _lock(club.pk):
        for member in club.members.all()[1:]:
            text = gettext_noop("The club “%(club)s” has been deleted by its owner.")
            _tell_after_commit(member.player_id, text, club.name)
        _close(club)


def _close(club: Club) -> None:
    """Needs its lock. One with a long history is only put out of reach, and a job does the rest."""
    club_closing.send(Club, instance=club)
    announce(club.pk)
    club.is_closing = True
    club.members(manager="even_banned").all().delete()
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


def leave_all(instance: Player, **_signal: object) -> None:
    Member.even_banned.filter(player=instance).delete()


def member_left(instance: Member, **_signal: object) -> None:
    """However they went: by choice, removed, deleted or pruned."""
    transaction.on_commit(lambda: _note_whether_in_a_club(instance.player_id))
    if instance.club.is_closing:
        return
    club_id, is_banned = instance.club_id, instance.player.is_banned
    was_owner = not (is_banned or Member.objects.filter(club=club_id, pk__lt=instance.pk).exists())
    transaction.on_commit(lambda: _after_leaving(club_id, was_owner=was_owner))
    announce(club_id)


def announce_player(player: Player, **_signal: object) -> None:
    """A ban takes them out of their clubs' tables, and lifting it puts them back."""
    for club_id in Club.objects.filter(members__player=player).values_list("pk", flat=True):
        announce(club_id)


def hand_over_memberships(guest: Player, account: Player, **_signal: object) -> None:
    own = {member.club_id: member for member in account.memberships.all()}
    for member in guest.memberships.all():
        if twin := own.get(member.club_id):
            # The earlier may be the owner.
            earlier, later = sorted((twin, member), key=lambda each: each.pk)
            earlier.stored_through = min(twin.stored_through, member.stored_through)
            earlier.save(update_fields=["stored_through"])
            later.delete()
            text = gettext_noop("You were in the club “%(club)s” twice, and are now only %(name)s.")
            notices.leave(account.pk, text, club=member.club.name, name=earlier.nickname)
        announce(member.club_id)
    guest.memberships.update(player=account)
    _note_whether_in_a_club(account.pk)


def replace_hidden_nicknames(player: Player, **_signal: object) -> None:
    for member in Member.even_banned.filter(player=player):
        if as_hidden(member.nickname) in player.hidden_names:
            Member.even_banned.filter(pk=member.pk).update(nickname=player.plain_name)
            announce(member.club_id)


def _lock(club_id: int) -> Club | None:
    """Joining and deleting take turns. None if the club is gone."""
    club = locked(Club.objects.filter(pk=club_id)).first()
    return club if club and not jobs.is_waiting(DeleteClub, club.key) else None


@write()
def _after_leaving(club_id: int, *, was_owner: bool) -> None:
    if (club := _lock(club_id)) is None:
        return
    if not Club.objects.filter(pk=club_id, members__isnull=False).exists():
        _close(club)
    elif was_owner and (heir := club.members.first()):
        text = gettext_noop("The club “%(club)s” is yours now, since its owner has left.")
        _tell_after_commit(heir.player_id, text, club.name)


def _note_whether_in_a_club(player_id: int) -> None:
    with write(Player(pk=player_id)):
        is_member = Member.even_banned.filter(player=player_id).exists()
        Player.objects.filter(pk=player_id).update(is_in_a_club=is_member)


def _tell_after_commit(player_id: int, text: str, club: str) -> None:
    # After the commit, since a player's lock comes before a club's.
    transaction.on_commit(lambda: notices.leave(player_id, text, club=club))
