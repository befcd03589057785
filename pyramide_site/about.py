"""Who runs the site, and what it keeps about a player."""

from datetime import timedelta
from math import ceil

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from pyramide_site.web import submissions
from realtime import limits

UNSENT_MOVES_DAYS = 30  # The browser enforces it, in kept-moves.js. A test holds the two equal.


@require_safe
def about_page(request: HttpRequest) -> HttpResponse:
    return render(request, "site/about.html", _operator())


@require_safe
def privacy_page(request: HttpRequest) -> HttpResponse:
    context = {
        "kept": _periods(),
        "prunes": settings.PRUNE_DAILY,
        "sends_mail": settings.CAN_SEND_MAIL,
        "authority": settings.DATA_AUTHORITY,
    }
    return render(request, "players/privacy.html", context | _operator())


def _operator() -> dict[str, str]:
    return {"operator": settings.OPERATOR, "contact": settings.CONTACT}


def _periods() -> dict[str, int]:
    """Read from what enforces them, so that the page can't promise anything else."""
    windows = [each.window_s for each in limits.ALL.values() if isinstance(each, limits.PerAddress)]
    cookies = (settings.SESSION_COOKIE_AGE, settings.LANGUAGE_COOKIE_AGE, settings.CSRF_COOKIE_AGE)
    return {
        "address_minutes": ceil(max(windows) / 60),
        "form_minutes": ceil(submissions.REMEMBERED_FOR / timedelta(minutes=1)),
        "guest_days": settings.PRUNE_GUEST_DAYS,
        "game_days": settings.PRUNE_GAME_DAYS,
        "backup_days": settings.BACKUP_DAYS,
        "cookie_days": ceil(timedelta(seconds=max(cookies)) / timedelta(days=1)),
        "moves_days": UNSENT_MOVES_DAYS,
    }
