"""The daily's start screen. Midnight's crowd asks for it, so they share what they can."""

import secrets
from contextvars import ContextVar
from datetime import date
from threading import Lock
from types import SimpleNamespace
from typing import Any, NamedTuple

from cachetools import TTLCache, cached
from django.contrib.messages import get_messages
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.html import conditional_escape
from django.utils.safestring import mark_safe

from game.computers import Computer
from game.engine.view import View
from game.rendering.board import undealt_board
from leaderboard import league_line
from leaderboard.clubs import today as club_today
from leaderboard.dailies import attempts, days, streaks
from leaderboard.medals import awards
from leaderboard.ranking import live
from leaderboard.ranking.standings import Listing
from players import whose
from players.models import Player
from players.preferences import LEVELS
from players.visitors import visitor_of
from realtime import links
from realtime.live import fragment

# With this many playing, the screen opens no socket, and its rows may be a second old.
CROWD = 30
# So too for a request that found a queue, which shows a crowd before any of it is playing.
has_queued = ContextVar("has_queued", default=False)
# Encloses the name of a value that is filled in afterwards. No address or text can guess it.
_GAP = secrets.token_hex(16)
# Of the context: what is left as gaps, and what the shared drawing may depend on.
_MOVING = ("ms_until_stale", "playing_now", "league_line", "club_rows")
_CHOICES = (
    *("day", "level", "listing", "is_today", "is_crowded", "was_stale"),
    *("offers_club", "won_yesterday", "is_beginner"),
)


class _League(NamedTuple):
    """As much of a `Progress` as its line shows."""

    league: int
    computer: Computer
    beaten: tuple[date, ...]
    leads_to: int
    can_move_up: bool


def page(request: HttpRequest, day: date) -> HttpResponse:
    player, is_today = visitor_of(request).player, day == days.today()
    habit, day_before = streaks.habit_of(player, day), day - days.ONE_DAY
    is_crowded = is_today and (has_queued.get() or len(attempts.playing(day)) >= CROWD)
    context = club_today.context(player, day, habit.days_played) if is_today else {}
    if "club_day" in context:  # It takes the public list's place.
        context |= days.context(day) | {"level": LEVELS[days.level_of(day)]}
    elif is_crowded:
        context |= _recent_standings(day, translation.get_language(), links.language_prefix.get())
    else:  # Whoever has a row today is shown their result instead.
        context |= live.context(Listing.brief(day), None if is_today else player)
    context |= {
        "habit": habit,
        "is_crowded": is_crowded,
        "is_beginner": not habit.run.longest,
        "league_line": _league_line(player, day) if is_today else "",
        "won_yesterday": day_before if day_before in habit.won else None,
        "earlier": None if is_today else attempts.on_the_table(player, day),
        "won_in": None if is_today else attempts.first_wins(player, day, day).get(day),
        "ms_until_stale": days.ms_until_next() if is_today else days.ms_until(days.closes_at(day)),
        "was_stale": "stale" in request.GET,
        "undealt_board": lambda: undealt_board(attempts.RANKED_MODE, View(ranked=True), day=day),
    }
    if is_today and _is_usual(request, habit):
        return HttpResponse(_from_shared_drawing(request, context))
    return render(request, "leaderboard/start.html", context)


def _league_line(player: Player | None, day: date) -> str:
    times = awards.times_of(day)
    shown: dict[str, Any] = league_line.context(player, day, times)
    if not shown:
        return ""
    week = shown["league"]
    shown["league"] = _League(
        week.league, week.computer, tuple(week.beaten), week.leads_to, week.can_move_up
    )
    language = translation.get_language()
    return mark_safe(
        fragment("leaderboard/league_line.html#start", language, medal_times=times, **shown)
    )


@cached(TTLCache(8, ttl=1), lock=Lock())
def _recent_standings(day: date, _language: str | None, _prefix: str) -> dict[str, Any]:
    return live.context(Listing.brief(day), None)


def _is_usual(request: HttpRequest, habit: streaks.Habit) -> bool:
    """Nothing to tell the reader, and no query of their own, which the page would repeat."""
    player = visitor_of(request).player
    has_news = get_messages(request) or (player and player.notices) or habit.was_just_saved
    return not has_news and request.META.get("QUERY_STRING", "") in ("", "stale=1")


def _from_shared_drawing(request: HttpRequest, context: dict[str, Any]) -> str:
    """The template is told only what kind of reader this is, which is also the drawing's key.

    All that is the reader's own, or that moves, is a gap.
    """
    visitor, habit, club = visitor_of(request), context["habit"], context.get("club_day")
    own = {name: context[name] for name in _MOVING if name in context}
    own |= {"csrf_token": get_token(request), "whose": whose.marker_of(visitor)}
    kind = {name: context.get(name) for name in _CHOICES} | {name: _gap(name) for name in own}
    kind["visitor"] = SimpleNamespace(
        name=_gap("name"),
        account=bool(visitor.account),
        chosen_name=bool(visitor.chosen_name),
        preferences=visitor.preferences,
        player=SimpleNamespace(is_in_a_club=bool(visitor.player and visitor.player.is_in_a_club)),
    )
    kind["habit"] = SimpleNamespace(
        streak=habit.streak and _gap("streak"), has_played_today=habit.has_played_today
    )
    own |= {"name": visitor.name, "streak": habit.streak}
    if club:
        kind["club_day"] = SimpleNamespace(key=_gap("club_key"), day=club.day)
        own["club_key"] = club.key
    else:
        kind["table"] = {name: _gap(name) for name in context["table"]}
        own |= context["table"]
    shown = kind | {"kind": repr(kind), "undealt_board": context["undealt_board"]}
    parts = render_to_string("leaderboard/start_shared.html", shown, request).split(_GAP)
    parts[1::2] = [conditional_escape(own[name]) for name in parts[1::2]]
    return "".join(parts)


def _gap(name: str) -> str:
    return f"{_GAP}{name}{_GAP}"
