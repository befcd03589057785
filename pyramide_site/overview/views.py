from typing import NamedTuple

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from leaderboard.dailies.attempts import RANKED_MODE
from leaderboard.models import Attempt, Daily, Standing
from players import reports
from players.models import Player
from pyramide_site.models import LONGEST_ANNOUNCEMENT
from pyramide_site.operations import status
from pyramide_site.overview import activity, announcements
from races.models import MODE as RACE_MODE
from realtime.presence import everyone
from storage import jobs
from storage.models import Chore

MOST_NAMED = 30


class Chart(NamedTuple):
    title: str
    values: list[int]

    @property
    def peak(self) -> int:
        return max(self.values)

    @property
    def heights(self) -> list[int]:
        """In percent, rounded up so that a day with anything at all shows."""
        return [-(-100 * value // (self.peak or 1)) for value in self.values]


@require_safe
@admin.site.admin_view
def overview(request: HttpRequest) -> HttpResponse:
    counts = activity.recent()
    failed = jobs.failed().values("task", "failure").annotate(jobs=Count("pk"), next=Min("due_at"))
    context = {
        "title": _("Overview"),
        "app_list": admin.site.get_app_list(request),
        "counts": counts,
        "charts": [
            Chart(_("Players"), [each.players for each in counts]),
            Chart(_("Games"), [each.games for each in counts]),
            Chart(_("Dailies"), [each.dailies for each in counts]),
            Chart(_("Races"), [each.races for each in counts]),
        ],
        "here": _here_now(),
        "held_back": _held_back(),
        "reported": reports.open_names().count(),
        "failed_jobs": failed.order_by("task", "failure"),
        "failed_count": jobs.failed().count(),
        "disk": status.disk_use(),
        "backup": Chore.named(status.BACKUP),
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


def _held_back() -> int:
    # Naming the days lets the standings' index be searched instead of scanned.
    return Attempt.objects.filter(daily__in=Daily.objects.all(), standing=Standing.TOO_FAST).count()


@require_http_methods(["GET", "HEAD", "POST"])
@admin.site.admin_view
def announcement(request: HttpRequest) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied
    if "remove" in request.POST:
        announcements.remove()
        messages.success(request, _("The announcement is removed."))
        return redirect("admin:index")
    stored = announcements.stored()
    sent = request.POST if request.method == "POST" else None
    form = announcements.AnnouncementForm(sent, instance=stored)
    if form.is_valid():
        announcements.publish(**form.cleaned_data)
        messages.success(request, _("The announcement is now shown on every page."))
        return redirect("admin:index")
    context = {
        "title": _("Announcement"),
        "form": form,
        "is_shown": stored is not None,
        "longest": LONGEST_ANNOUNCEMENT,
    }
    return render(request, "admin/announcement.html", admin.site.each_context(request) | context)
