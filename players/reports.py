"""Names that players report to the moderators.

A row's button sends the name that it shows, so a list need reveal no player's id.
"""

from django import forms
from django.contrib import messages
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from players.models import Player, Report
from players.names import LONGEST_SHOWN_NAME, looks_generated, skeleton, unmarked, username_for
from players.stale_forms import ITS_ADDRESS, about
from players.visitors import visitor_of
from realtime import limits
from realtime.links import next_url
from storage.transactions import write


def file(reporter: Player, player: Player, name: str) -> bool:
    """False if either player has just been deleted."""
    limits.REPORTS.spend()
    limits.REPORTS_PER_ADDRESS.spend()
    both = (reporter.pk, player.pk)
    with write(Player.objects.filter(pk__in=both)):
        if Player.objects.filter(pk__in=both).count() < len(both):
            return False
        Report.objects.get_or_create(reporter=reporter, player=player, name=name)
    return True


def open_names() -> QuerySet[Report]:
    """The first open report of each name, with the number of its `reporters`."""
    alike = Report.objects.filter(is_open=True, player=OuterRef("player"), name=OuterRef("name"))
    reporters = alike.values("player").annotate(count=Count("pk")).values("count")
    is_first = ~Exists(alike.filter(pk__lt=OuterRef("pk")))
    return Report.objects.filter(is_first, is_open=True).annotate(reporters=Subquery(reporters))


def dismiss(report: Report) -> None:
    """Closes every report of that name. They are kept, so that nobody reports it twice."""
    Report.objects.filter(player=report.player_id, name=report.name).update(is_open=False)


def close_hidden(player: Player) -> None:
    reports = player.reports.filter(is_open=True)
    reports.filter(name__in=player.hidden_among(reports, "name")).update(is_open=False)


def delete(player: Player) -> None:
    Report.objects.filter(Q(player=player) | Q(reporter=player)).delete()


def merge(guest: Player, account: Player) -> None:
    """Leaves out what would become a second report, or one of the player's own name."""
    Report.objects.filter(reporter__in=(guest, account), player__in=(guest, account)).delete()
    made = account.reports_made.filter(player=OuterRef("player"), name=OuterRef("name"))
    guest.reports_made.filter(~Exists(made)).update(reporter=account)
    received = account.reports.filter(reporter=OuterRef("reporter"), name=OuterRef("name"))
    guest.reports.filter(~Exists(received)).update(player=account)


def export(player: Player) -> dict[str, object]:
    # Counts only, since even the time of a report could tell who made it.
    received = player.reports.values("name").annotate(reports=Count("pk")).order_by("name")
    return {
        "reports_made": list(player.reports_made.order_by("pk").values("name", "created_at")),
        "reported_names": list(received),
    }


@require_POST
@about(ITS_ADDRESS)
def report_name(request: HttpRequest) -> HttpResponse:
    name = reported_name(request)
    alike = Player.objects.filter(skeleton=skeleton(username_for(unmarked(name))))
    receive(request, alike.filter(name=name).first(), name)
    return redirect(next_url(request, "leaderboard"))


def reported_name(request: HttpRequest) -> str:
    try:
        return str(forms.CharField(max_length=LONGEST_SHOWN_NAME).clean(request.POST.get("name")))
    except forms.ValidationError:
        return ""


def receive(request: HttpRequest, player: Player | None, name: str) -> None:
    """Reports `player`, who goes by `name`, and leaves a receipt or the reason why not."""
    visitor = visitor_of(request)
    if name.endswith(" (computer)") and player is None:
        messages.info(request, _("That is one of our computers, so there is nobody to report."))
    elif looks_generated(name):
        messages.info(request, _("We made that name up, so there is nothing to report."))
    elif player and player == visitor.player:
        messages.info(request, _("That is your own name, so nothing was reported."))
    elif player and player.reports.filter(reporter=visitor.player, name=name).exists():
        messages.info(request, _("You have already reported %(name)s.") % {"name": name})
    elif player and file(visitor.stored_player(), player, name):
        text = _("Thank you. A moderator will look at the name %(name)s.")
        messages.success(request, text % {"name": name})
    else:
        messages.info(request, _("Nobody goes by that name any more, so nothing was reported."))
