"""The admin's overview: activity by day, who is here now, and what needs attention."""

from bisect import bisect_left
from datetime import date, datetime
from math import ceil
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Min, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from game.models import Game, Outcome
from leaderboard.dailies import days
from leaderboard.dailies.attempts import RANKED_MODE
from leaderboard.models import Attempt, Daily, Standing
from players import reports
from players.models import Player
from players.stale_forms import Fact, about
from pyramide_site.models import LONGEST_ANNOUNCEMENT, Announcement, DayCount
from pyramide_site.operations import backups
from pyramide_site.overview import announcements
from races.models import MODE as RACE_MODE
from races.models import Race
from realtime.presence import everyone
from storage import jobs
from storage.models import Chore

DAYS_SHOWN = 30
MOST_NAMED = 30
# Ids follow time only roughly: a race's games are stored before they begin, and commits overlap.
ID_SLACK = 2000


def count_day(day: date) -> DayCount:
    games = _begun_on(day, Game.objects.all(), "created_at").exclude(outcome=Outcome.SOLVED)
    totals = games.aggregate(
        players=Count("player", distinct=True),
        games=Count("pk"),
        dailies=Count("pk", filter=Q(mode=RANKED_MODE)),
    )
    return DayCount(day, races=_begun_on(day, Race.objects.all(), "starts_at").count(), **totals)


class CountDays(jobs.Task):
    name = "count-days"
    can_wait = True
    needs_steady_clock = True

    def due(self) -> list[str]:
        # Where nobody has played yet, there is nothing to count.
        first = Game.objects.order_by("pk").values_list("created_at", flat=True).first()
        has_history = first is not None and first < days.opens_at(days.today())
        return [""] if (has_history and _uncounted()) or _premature().exists() else []

    def work(self, argument: str) -> list[DayCount]:
        return list(map(count_day, _uncounted()))

    def store(self, argument: str, result: list[DayCount]) -> None:
        DayCount.objects.bulk_create(result, ignore_conflicts=True)
        _premature().delete()


def _stored_counts() -> dict[date, DayCount | None]:
    """For the days shown, oldest first. Only a closed day has one; others are counted on sight."""
    today = days.today()
    shown = [today - ago * days.ONE_DAY for ago in reversed(range(DAYS_SHOWN))]
    return dict.fromkeys(shown) | DayCount.objects.in_bulk(list(filter(days.is_closed, shown)))


def _premature() -> QuerySet[DayCount]:
    """Counted by a clock that was ahead."""
    return DayCount.objects.filter(day__gt=days.last_closed())


def _uncounted() -> list[date]:
    return [day for day, stored in _stored_counts().items() if not stored and days.is_closed(day)]


def _begun_on(day: date, rows: QuerySet[Any], column: str) -> QuerySet[Any]:
    """Narrows by id first, since an index on the time would cost every new game a write."""
    start, end = days.opens_at(day), days.opens_at(day + days.ONE_DAY)
    in_order = rows.order_by("pk").values_list("pk", flat=True)
    ids = range(in_order.first() or 0, in_order.last() or 0, ID_SLACK)
    first, last = (_id_near(moment, ids, rows, column) for moment in (start, end))
    near = rows.filter(pk__range=(first - 2 * ID_SLACK, last + ID_SLACK))
    return near.filter(**{f"{column}__gte": start, f"{column}__lt": end})


def _id_near(moment: datetime, ids: range, rows: QuerySet[Any], column: str) -> int:
    """By binary search, the first of `ids` from which rows began at or after the moment."""
    in_order = rows.order_by("pk")

    def began_at(pk: int) -> datetime:
        return in_order.filter(pk__gte=pk).values_list(column, flat=True).first() or moment

    return ids.start + bisect_left(ids, moment, key=began_at) * ids.step


def _chart(title: str, values: list[int]) -> dict[str, object]:
    # In percent, rounded up so that a day with anything at all shows.
    heights = [ceil(100 * value / (max(values) or 1)) for value in values]
    return {"title": title, "values": values, "peak": max(values), "heights": heights}


@require_safe
@admin.site.admin_view
def overview(request: HttpRequest) -> HttpResponse:
    counts = [stored or count_day(day) for day, stored in _stored_counts().items()]
    failed = jobs.failed().values("task", "failure").annotate(jobs=Count("pk"), next=Min("due_at"))
    # Naming the days lets the standings' index be searched instead of scanned.
    held_back = Attempt.objects.filter(daily__in=Daily.objects.all(), standing=Standing.TOO_FAST)
    context = {
        "title": _("Overview"),
        "app_list": admin.site.get_app_list(request),
        "counts": counts,
        "charts": [
            _chart(_("Players"), [each.players for each in counts]),
            _chart(_("Games"), [each.games for each in counts]),
            _chart(_("Dailies"), [each.dailies for each in counts]),
            _chart(_("Races"), [each.races for each in counts]),
        ],
        "here": _here_now(),
        "held_back": held_back.count(),
        "reported": reports.open_names().count(),
        "failed_jobs": failed.order_by("task", "failure"),
        "failed_count": jobs.failed().count(),
        "disk": backups.disk_use(),
        "backup": Chore.named(backups.BACKUP),
        "announcement": announcements.stored(),
    }
    return render(request, "admin/overview.html", admin.site.each_context(request) | context)


def _here_now() -> dict[str, object]:
    present, daily, racing = everyone.anywhere(), *map(everyone.players, (RANKED_MODE, RACE_MODE))
    named = Player.objects.filter(pk__in=sorted(present)[:MOST_NAMED]).order_by("name")
    return {
        "total": len(present),
        "daily": len(daily),
        "racing": len(racing),
        "named": named.values("pk", "name"),
        "unnamed": max(0, len(present) - MOST_NAMED),
    }


def _announced(_request: HttpRequest) -> list[Fact]:
    texts = Announcement.objects.values_list("text", "english").first()
    if texts is None:
        return [Fact("announcement", None, _("The announcement has been removed meanwhile."))]
    news = _("The announcement now reads “%(text)s”.") % {"text": texts[0]}
    return [Fact("announcement", texts, news)]


@require_http_methods(["GET", "HEAD", "POST"])
@admin.site.admin_view
@about(_announced)
def announcement(request: HttpRequest) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied
    form = announcements.AnnouncementForm(request.POST or None, instance=announcements.stored())
    if "remove" in request.POST:
        if Announcement.objects.all().delete()[0]:
            messages.success(request, _("The announcement is removed."))
        else:
            messages.info(request, _("There was no announcement to remove."))
    elif form.is_valid():
        Announcement.objects.update_or_create(form.cleaned_data, pk=1)
        messages.success(request, _("The announcement is now shown on every page."))
    else:
        context = {"title": _("Announcement"), "form": form, "longest": LONGEST_ANNOUNCEMENT}
        return render(
            request, "admin/announcement.html", admin.site.each_context(request) | context
        )
    announcements.reread()
    return redirect("admin:index")
