from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from players.forms import PreferencesForm
from players.models import Player
from players.visitors.visitor import visitor_of
from storage.sqlite import writer_lock


@never_cache  # So that Back shows the current settings, also without JavaScript.
@require_http_methods(["GET", "HEAD", "POST"])
def preferences(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _save(request)
    if request.headers.get("Accept") == "application/json":
        return JsonResponse(asdict(visitor_of(request).preferences))
    return render(request, "players/preferences.html")


def _save(request: HttpRequest) -> HttpResponse:
    changes = PreferencesForm(request.POST).changes(request.POST)
    if changes is None:
        message = _("Those settings don’t exist, so nothing was changed.")
        return HttpResponseBadRequest(message, content_type="text/plain; charset=utf-8")
    _merge(visitor_of(request).stored_player().pk, changes)
    if getattr(request, "htmx", False):
        return HttpResponse(status=204)
    messages.success(request, _("Your settings are saved."))
    return redirect("preferences")


def _merge(player_id: int, changes: dict[str, Any]) -> None:
    """Reads the settings again under a lock, since another tab may be saving too."""
    with writer_lock(), transaction.atomic():
        Player.objects.lock(pk=player_id)
        player = Player.objects.filter(pk=player_id)
        for stored in player.values_list("preferences", flat=True):
            player.update(preferences=stored | changes)
