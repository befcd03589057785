"""A row's button sends the name that it shows, so a list need reveal no player's id."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from players.models import Player
from players.naming.name_filter import skeleton
from players.naming.names import LONGEST_SHOWN_NAME, looks_generated, unmarked, username_for
from players.reports import records
from players.views import next_url
from players.visitors.visitor import visitor_of


class ReportForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_SHOWN_NAME)


@require_POST
def report_name(request: HttpRequest) -> HttpResponse:
    name = reported_name(request)
    alike = Player.objects.filter(skeleton=skeleton(username_for(unmarked(name))))
    receive(request, alike.filter(name=name).first(), name)
    return redirect(next_url(request, "leaderboard"))


def reported_name(request: HttpRequest) -> str:
    form = ReportForm(request.POST)
    return str(form.cleaned_data["name"]) if form.is_valid() else ""


def receive(request: HttpRequest, player: Player | None, name: str) -> None:
    """Reports `player`, who goes by `name`, and leaves a receipt or the reason why not."""
    visitor = visitor_of(request)
    if name.endswith(" (computer)") and player is None:
        messages.info(request, _("That is one of our computers, so there is nobody to report."))
    elif looks_generated(name):
        messages.info(request, _("We made that name up, so there is nothing to report."))
    elif player and player == visitor.player:
        messages.info(request, _("That is your own name, so nothing was reported."))
    elif player and records.is_filed(visitor.player, player, name):
        messages.info(request, _("You have already reported %(name)s.") % {"name": name})
    elif player and records.file(visitor.stored_player(), player, name):
        text = _("Thank you. A moderator will look at the name %(name)s.")
        messages.success(request, text % {"name": name})
    else:
        messages.info(request, _("Nobody goes by that name any more, so nothing was reported."))
