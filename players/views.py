from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from players.forms import PreferencesForm
from players.visitors.visitor import visitor_of


@require_http_methods(["GET", "HEAD", "POST"])
def preferences(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "players/preferences.html")
    form = PreferencesForm(request.POST)
    if not form.is_valid():
        message = _("Those settings don’t exist, so nothing was changed.")
        return HttpResponseBadRequest(message, content_type="text/plain; charset=utf-8")
    player = visitor_of(request).stored_player()
    player.preferences = form.cleaned_data
    player.save(update_fields=["preferences"])
    return HttpResponse(status=204) if getattr(request, "htmx", False) else redirect("preferences")
