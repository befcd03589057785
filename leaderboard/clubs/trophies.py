"""Who has earned the clubs' two trophies. They are granted before a club's records go."""

from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import DateField, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Cast

from leaderboard.clubs.models import Member, Placing
from leaderboard.dailies.days import Span
from leaderboard.models import Grant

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


def grant(trophy: str, earning: QuerySet[Member] | QuerySet[Placing]) -> None:
    lacking = earning.exclude(player__grants__trophy=trophy).values_list("player", flat=True)
    # After the commit, since a player's lock comes before a club's.
    transaction.on_commit(partial(Grant.objects.store, set(lacking), [trophy]))
