"""The daily's start screen. Midnight's crowd asks for it, so they share what they can."""

import secrets
from datetime import date
from threading import Lock
from typing import Any

from cachetools import TTLCache, cached
from django.contrib.messages import get_messages
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.html import conditional_escape

from game.engine.view import View
from game.rendering.board import undealt_board
from leaderboard import league_line
from leaderboard.clubs import today as club_today
from leaderboard.dailies import attempts, days, streaks
from leaderboard.medals import awards
from leaderboard.ranking import live
from leaderboard.ranking.standings import Listing
from players import whose
from players.models import Preferences
from players.preferences import LEVELS
from players.visitors import visitor_of

# With this many playing, the screen opens no socket, and its rows may be a second old.
CROWD = 30
# Encloses the name of a value that is filled in afterwards. No address or text can guess it.
_GAP = secrets.token_hex(16)


def page(request: HttpRequest, day: date) -> HttpResponse:
    player, is_today = visitor_of(request).player, day == days.today()
    habit, day_before = streaks.habit_of(player), day - days.ONE_DAY
    is_crowded = is_today and len(attempts.playing(day)) >= CROWD
    context = club_today.context(player, day, habit.days_played) if is_today else {}
    if "club_day" in context:  # It takes the public list's place.
        context |= days.context(day) | {"level": LEVELS[days.level_of(day)]}
    elif is_crowded:
        context |= _recent_standings(day, translation.get_language())
    else:  # Whoever has a row today is shown their result instead.
        context |= live.context(Listing.brief(day), None if is_today else player)
    times = awards.times_of(day) if is_today else None
    context |= league_line.context(player, day, times) | {
        "habit": habit,
        "is_crowded": is_crowded,
        "medal_times": times,
        "won_yesterday": day_before if day_before in habit.won else None,
        "earlier": None if is_today else attempts.on_the_table(player, day),
        "won_in": None if is_today else attempts.first_wins(player, day, day).get(day),
        "ms_until_stale": days.ms_until_next() if is_today else days.ms_until(days.closes_at(day)),
        "was_stale": "stale" in request.GET,
        "undealt_board": lambda: undealt_board(attempts.RANKED_MODE, View(ranked=True), day=day),
    }
    if is_today and _is_plain_newcomer(request):
        return HttpResponse(_from_shared_drawing(request, context))
    return render(request, "leaderboard/start.html", context)


@cached(TTLCache(8, ttl=1), lock=Lock())
def _recent_standings(day: date, _language: str | None) -> dict[str, Any]:
    return live.context(Listing.brief(day), None)


def _is_plain_newcomer(request: HttpRequest) -> bool:
    """The page repeats its own address, so any other query would need a drawing to itself."""
    is_usual = request.META.get("QUERY_STRING", "") in ("", "stale=1")
    return is_usual and visitor_of(request).player is None and not get_messages(request)


def _from_shared_drawing(request: HttpRequest, context: dict[str, Any]) -> str:
    """The template is given gaps in place of all that is the reader's own, or that moves."""
    visitor = visitor_of(request)
    values = {
        "csrf_token": get_token(request),
        "whose": whose.marker_of(visitor),
        "ms_until_stale": context["ms_until_stale"],
        "playing_now": context["playing_now"],
    }
    gaps = {name: _gap(name) for name in values} | {
        "visitor": {"name": _gap("name"), "player": None, "preferences": Preferences()},
        "table": {name: _gap(name) for name in context["table"]},
    }
    values |= context["table"] | {"name": visitor.name}
    parts = render_to_string("leaderboard/start_shared.html", context | gaps, request).split(_GAP)
    parts[1::2] = [conditional_escape(values[name]) for name in parts[1::2]]
    return "".join(parts)


def _gap(name: str) -> str:
    return f"{_GAP}{name}{_GAP}"
