"""A club changes hands when its owner gives it away, or has been away for long."""

from datetime import date

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from leaderboard.clubs.membership import lock_club, tell_after_commit
from leaderboard.clubs.models import Member, SkippedDays, announce
from leaderboard.dailies.days import ONE_DAY
from storage import jobs
from storage.transactions import write
from storage.uptime import Gap

AWAY_DAYS = 60
ACTIVE_DAYS = 30  # Shorter, or a club could pass to someone who loses it again the next day.
CLUBS_AT_ONCE = 100

_GIVEN = gettext_noop("%(name)s has handed the club “%(club)s” over to you.")
_GAINED = gettext_noop("The club “%(club)s” is yours now, since %(name)s has been away for long.")
_LOST = gettext_noop(
    "You were away for long, so %(name)s now owns the club “%(club)s”. You are still a member."
)


@write()
def hand_over(owner: Member, heir: Member) -> bool:
    """Returns False if the club is no longer the owner's to give, or the heir has gone."""
    club = lock_club(owner.club_id)
    if club is None or club.owner() != owner or not club.members.filter(pk=heir.pk).exists():
        return False
    _choose(heir)
    _tell(heir, _GIVEN, owner)
    return True


def is_away(member: Member) -> bool:
    return member.player.last_seen <= _days_ago(AWAY_DAYS)


class PassOnClubs(jobs.Task):
    name = "pass-on-club"
    queue = jobs.Queue.CHORES
    needs_steady_clock = True

    def due(self) -> list[str]:
        is_ahead = Q(is_chosen_owner=True) | Q(pk__lt=OuterRef("pk"))
        others = Member.objects.filter(club=OuterRef("club")).exclude(pk=OuterRef("pk"))
        away = Member.objects.filter(player__last_seen__lte=_days_ago(AWAY_DAYS))
        owners = away.filter(Q(is_chosen_owner=True) | ~Exists(others.filter(is_ahead)))
        clubs = owners.filter(Exists(_active(others))).values_list("club", flat=True)
        return [str(club_id) for club_id in clubs[:CLUBS_AT_ONCE]]

    def store(self, argument: str, result: None) -> None:
        if (club := lock_club(int(argument))) is None:
            return
        owner, heir = club.owner(), _active(club.members.all()).first()
        if owner and heir and is_away(owner):
            _choose(heir)
            _tell(heir, _GAINED, owner)
            _tell(owner, _LOST, heir)


def note_skipped_days(gap: Gap, **_signal: object) -> None:
    """Nobody is away on a day when the site was down, or that its clock jumped over."""
    before, today = timezone.localdate(gap.start), timezone.localdate(gap.end)
    if today < before:
        SkippedDays.objects.filter(first__gte=today).delete()
        SkippedDays.objects.filter(last__gte=today).update(last=today - ONE_DAY)
    elif today > before + ONE_DAY:
        SkippedDays.objects.create(first=before + ONE_DAY, last=today - ONE_DAY)


def _days_ago(count: int) -> date:
    """Counts only the days on which a player could have come."""
    day = timezone.localdate() - count * ONE_DAY
    for skipped in SkippedDays.objects.order_by("-last"):
        if skipped.last > day:
            day -= skipped.last - skipped.first + ONE_DAY
    return day


def _active(members: QuerySet[Member]) -> QuerySet[Member]:
    # A visit on a day to come was made while the clock was ahead, who knows how long ago.
    return members.filter(player__last_seen__range=(_days_ago(ACTIVE_DAYS), timezone.localdate()))


def _choose(heir: Member) -> None:
    members = Member.even_banned.filter(club=heir.club_id)
    members.filter(is_chosen_owner=True).update(is_chosen_owner=False)
    members.filter(pk=heir.pk).update(is_chosen_owner=True)
    announce(heir.club_id)


def _tell(member: Member, text: str, other: Member) -> None:
    tell_after_commit(member.player_id, text, member.club.name, name=other.nickname)
