"""Stores each member's placings once a period has closed.

Whatever changes a member's attempts or ends their membership stores their placings first. So a
table is the same before and after the job has run, however late that is.
"""

from collections.abc import Iterable
from datetime import date, timedelta

from django.db.models import Exists, Max, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from leaderboard.clubs import scoring
from leaderboard.clubs.models import WHILE_BANNED, Club, Member, Placing, announce
from leaderboard.clubs.periods import yesterday
from leaderboard.dailies import days
from leaderboard.dailies.days import Period, Span
from leaderboard.models import Attempt, Daily
from players.models import Player
from storage import jobs
from storage.transactions import lock, locked, write

CLUBS_AT_ONCE = 100
# A move that was made just before a day closed may still be on its way to the database.
SETTLING = timedelta(minutes=1)


class StorePlacings(jobs.Task):
    name = "club-placings"
    queue = jobs.Queue.CHORES
    check_every_s = 30
    needs_steady_clock = True

    def due(self) -> Iterable[str]:
        closed = days.last_closed()
        if timezone.now() < days.closes_at(closed) + SETTLING:
            return []
        wrong = Member.objects.filter(Q(stored_through__lt=closed) | _is_ahead()).order_by("club")
        return map(str, wrong.values_list("club", flat=True).distinct()[:CLUBS_AT_ONCE])

    def work(self, argument: str) -> date:
        closed = days.last_closed()
        # Fills the cache of replayed games before anything is locked.
        scoring.unstored(list(Member.objects.filter(club=int(argument))), closed, [Span.DAY])
        return closed

    def store(self, argument: str, result: date) -> None:
        lock(Player.objects.filter(memberships__club=int(argument)))
        members = Member.objects.filter(club=int(argument))
        for member in members.filter(_is_ahead()):
            _reopen(member)
        store_placings(members, min(result, days.last_closed()))


def before_leaving(member: Member) -> None:
    """Needs the player's lock. Someone who leaves just after midnight was there all yesterday."""
    store_placings(Member.even_banned.filter(pk=member.pk), yesterday())
    Placing.objects.filter(club=member.club_id, player=member.player_id).update(
        nickname=member.nickname
    )


def follow_moderation(attempt: Attempt) -> None:
    """A result that is released or hidden changes closed periods too. Needs the player's lock."""
    wins = Attempt.objects.wins_of(attempt.player_id)
    for period in (Period.around(span, attempt.daily_id) for span in Span):
        stored = attempt.player.placings.filter(span=period.span, first=period.first)
        within = [win for win in wins if period.first <= win.daily_id <= period.last]
        counted = set[int]()
        for placing in stored.filter(cards_left=0).order_by("pk"):
            # A log-in may have left the player with two in one club.
            scoring.scored(placing, [] if placing.club_id in counted else within).save()
            counted.add(placing.club_id)
    announce_clubs_of(attempt.player)


def former_members(club: Club) -> list[Placing]:
    """One placing for each name that is still shown of someone who has left."""
    named = club.placings.exclude(nickname="").filter(player__is_banned=False)
    gone = named.exclude(player__in=club.members.values("player"))
    firsts = gone.values("player").annotate(earliest=Min("pk")).values("earliest")
    return list(Placing.objects.filter(pk__in=firsts).order_by("nickname"))


def hide_name(former: Placing) -> None:
    Placing.objects.filter(club=former.club_id, player=former.player_id).update(nickname="")
    announce(former.club_id)


def _is_ahead() -> Q:
    """Members stored through a day to come, unless the clock seems to be behind just now."""
    played_later = Daily.objects.filter(
        Exists(Attempt.objects.filter(daily=OuterRef("pk"))), day__gt=days.today()
    )
    if played_later.count() > 1:
        return Q(pk__in=[])
    return Q(stored_through__gt=yesterday(), stored_through__lt=WHILE_BANNED)


def _reopen(member: Member) -> None:
    """Deletes a member's placings from their last closed day on, to be stored again."""
    own, closed = member.club.placings.filter(player=member.player_id), days.last_closed()
    latest = own.filter(span=Span.DAY, first__lte=closed).aggregate(day=Max("first"))["day"]
    first = latest or closed + days.ONE_DAY
    for span in Span:
        own.filter(span=span, first__gte=Period.around(span, first).first).delete()
    Member.objects.filter(pk=member.pk).update(stored_through=first - days.ONE_DAY)
    announce(member.club_id)


@write()
def store_placings(members: QuerySet[Member], through: date) -> None:
    """Needs the players' locks."""
    behind = members.filter(stored_through__lt=through)
    clubs = Club.objects.filter(pk__in=behind.values("club"))
    for club in locked(clubs):
        own = list(behind.filter(club=club))
        Placing.objects.bulk_create(scoring.unstored(own, through, list(Span)))
        members.filter(pk__in=[each.pk for each in own]).update(stored_through=through)


def announce_clubs_of(player: Player) -> bool:
    """Returns whether any club has a placing of theirs."""
    clubs = list(player.placings.values_list("club", flat=True).distinct())
    for club_id in clubs:
        announce(club_id)
    return bool(clubs)
