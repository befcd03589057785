"""The clubs' two trophies, as queries that serve one player or a whole club."""

from datetime import timedelta

from django.db.models import DateField, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Cast

from leaderboard.clubs.models import Member, Placing
from leaderboard.clubs.periods import Span


def with_company(members: QuerySet[Member]) -> QuerySet[Member]:
    others = Member.objects.filter(club=OuterRef("club")).exclude(pk=OuterRef("pk"))
    return members.filter(Exists(others))


def winning_weeks(placings: QuerySet[Placing]) -> QuerySet[Placing]:
    """Those that head a week's table, as the hall of fame orders it, with somebody behind."""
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
