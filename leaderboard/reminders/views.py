"""The reminder's page, and its calendar entry."""

from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from game.rendering.time_zone import zone_name
from leaderboard.reminders import calendar_entry, hours
from leaderboard.reminders.forms import HourForm, ReminderForm
from leaderboard.reminders.models import PushKey, Reminder
from players.stale_forms import NOTHING, about
from players.visitors import visitor_of
from realtime import links
from storage.transactions import write


@never_cache  # So that Back shows whether it is on.
@require_http_methods(["GET", "HEAD", "POST"])
@about(NOTHING)
def reminder(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _page(request)
    form = ReminderForm(request.POST)
    if not form.is_valid():
        return _page(request, form.refusal, form.cleaned_data.get("hour"))
    _turn_on(request, form)
    messages.success(request, _("Your reminder is saved."))
    return redirect("reminder")


@require_POST
@about(NOTHING)
def turn_off(request: HttpRequest) -> HttpResponse:
    if player := visitor_of(request).player:
        with write(player):
            Reminder.objects.filter(player=player).turn_off()
    messages.success(request, _("Your reminder is off."))
    return redirect("reminder")


@require_safe
def calendar(request: HttpRequest) -> HttpResponse:
    form = HourForm({"hour": request.GET.get("hour", hours.USUAL)})
    if not form.is_valid():
        return _page(request, form.refusal)
    file = calendar_entry.ics(form.cleaned_data["hour"], links.to(reverse("daily"), request))
    headers = {"Content-Disposition": content_disposition_header(True, "pyramidekabale.ics")}
    return HttpResponse(file, "text/calendar; charset=utf-8", headers=headers)


def _turn_on(request: HttpRequest, form: ReminderForm) -> None:
    visitor, chosen = visitor_of(request), form.cleaned_data
    player, host = visitor.stored_player(), _host(request)
    own = {"browser": visitor.guest_key, "host": host, "language": get_language(), "ignored": 0}
    fields = {**chosen, **own, "due_at": hours.upcoming(chosen["hour"])}
    with write(player):
        # A browser that has lost its cookies still has the subscription of who it was.
        Reminder.objects.filter(endpoint=chosen["endpoint"]).exclude(player=player).turn_off()
        Reminder.objects.update_or_create(fields, player=player)


def _page(request: HttpRequest, refusal: str = "", hour: int | None = None) -> HttpResponse:
    visitor = visitor_of(request)
    stored = Reminder.objects.filter(player=visitor.player).first() if visitor.player else None
    if hour is None:
        hour = stored.hour if stored else hours.USUAL
    context = {
        "form": HourForm(initial={"hour": hour}),
        "refusal": refusal,
        "zone": zone_name(),
        "on_at": hours.label(stored.hour) if stored and stored.due_at else "",
        "is_here": stored and stored.browser == visitor.guest_key,
        "key": PushKey.stored().public if _can_push(request) else "",
    }
    return render(request, "reminders/reminder.html", context, status=400 if refusal else 200)


def _host(request: HttpRequest) -> str:
    return urlsplit(settings.SITE_URL or request.build_absolute_uri("/")).hostname or ""


def _can_push(request: HttpRequest) -> bool:
    """It needs HTTPS, and a name that a push can be signed with."""
    is_secure = request.is_secure() or links.is_local(request.build_absolute_uri("/"))
    return is_secure and ("." in _host(request) or _host(request) == "localhost")
