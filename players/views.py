from dataclasses import asdict

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from players.forms import PreferencesForm
from players.visitors.visitor import visitor_of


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
    visitor_of(request).stored_player().save_preferences(changes)
    if getattr(request, "htmx", False):
        return HttpResponse(status=204)
    messages.success(request, _("Your settings are saved."))
    return redirect("preferences")


def next_url(request: HttpRequest, default_route: str) -> str:
    """The request's `next`, if that is a path on this site."""
    wanted = request.POST.get("next") or request.GET.get("next", "")
    is_path = wanted.startswith("/") and wanted.isprintable() and len(wanted) < 500
    is_ours = is_path and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
    return wanted if is_ours else reverse(default_route)
