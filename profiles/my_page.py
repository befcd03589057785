"""My page and the calendar: one player's own figures and charts."""

from calendar import Calendar
from collections.abc import Mapping, Sequence
from datetime import date
from http import HTTPStatus
from itertools import groupby
from operator import itemgetter
from statistics import mean, median
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import Count, F, Min, OuterRef, Q, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_safe

from game import coaching, free_play
from game.engine.rules import Rules
from game.models import GENTLE, ORDINARY_GAME, Assessment, Game, Outcome, Solution
from game.solver import coach
from journey.play import JourneyProgress
from leaderboard.dailies import attempts, days, streaks
from leaderboard.dailies.days import Period, Span
from leaderboard.leagues.weeks import progress
from leaderboard.medals import awards
from leaderboard.medals.awards import Medal
from leaderboard.models import SET_ASIDE, Standing
from players.models import Player
from players.sockets import LiveSocket
from players.visitors import visitor_of
from profiles import offers, time_chart, trophies
from races.models import Race
from realtime.live import Drawing, Regions

RECENT_GAMES = 15
SKILL_GAMES = 30
AVERAGED = 10  # One game says little about skill.
# Any other game may begin halfway or with known cards, so its time and skill can't be compared.
_FROM_THE_START = (free_play.MODE, attempts.RANKED_MODE)
_WON_FROM_THE_START = Q(outcome=Outcome.WON, mode__in=_FROM_THE_START)
_MODES = (*_FROM_THE_START, free_play.CONTINUED_MODE, attempts.PRACTICE_MODE)
_DAY_LABELS = {
    "won": _("Won"),
    "won-late": _("Won later"),
    "day-off": _("Day off"),
    "tried": _("Tried"),
    "missed": _("Missed"),
    "open": _("Ready to play"),
}


class Day(NamedTuple):
    date: date
    mark: str  # won, won-late, day-off, tried, missed, open or future
    medal: awards.Medal | None
    won_in: str | None  # The key of the game that first won it.

    @property
    def label(self) -> str:
        return str(_DAY_LABELS[self.mark])


def figures(player: Player) -> dict[str, object]:
    """Totals of free games and dailies. Races, gentler ways and other rules are counted apart."""
    played = player.games.filter(free_play.HAS_MOVES, ~SET_ASIDE, mode__in=_MODES)
    games = played.filter(ORDINARY_GAME)
    par = Subquery(
        Solution.objects.filter(deal=OuterRef("deal"), rules=OuterRef("rules")).values("par")
    )
    wins = games.filter(_WON_FROM_THE_START).annotate(extra=F("moves") - par)
    rows = wins.values_list("ms", "extra", "attempt__daily", "ended_at")
    # The clock of a daily that was left ran on, perhaps for days.
    timed = [(ms, extra) for ms, extra, day, at in rows if not (day and days.had_closed(day, at))]
    times = [ms for ms, _extra in timed]
    extras = [extra for _ms, extra in timed if extra is not None]
    totals = {"played": Count("pk"), "won": Count("pk", filter=Q(outcome=Outcome.WON))}
    kinds = played.exclude(ORDINARY_GAME).values("rules", "is_relaxed", "is_open")
    apart = kinds.order_by("rules", "is_open", "is_relaxed").annotate(
        **totals,
        fewest=Min("moves", filter=_WON_FROM_THE_START),
        best_ms=Min("ms", filter=_WON_FROM_THE_START & ~GENTLE),
    )
    return games.aggregate(**totals) | {
        "over_par": mean(extras) if extras else None,
        "best_ms": min(times, default=None),
        "median_ms": int(median(times)) if times else None,
        "gentler_ways": [kind for kind in apart if kind["rules"].is_ordinary],
        "other_rules": [
            _figures_by(rules, list(ways))
            for rules, ways in groupby(apart, itemgetter("rules"))
            if not rules.is_ordinary
        ],
    }


def _figures_by(rules: Rules, ways: Sequence[Mapping[str, Any]]) -> dict[str, object]:
    """Adds up the ways in which they were played."""
    sums = {name: sum(way[name] for way in ways) for name in ("played", "won")}
    records = {
        name: min((way[name] for way in ways if way[name] is not None), default=None)
        for name in ("fewest", "best_ms")
    }
    return {"rules": rules, **sums, **records}


def recent_games(player: Player) -> list[tuple[Game, str, str]]:
    games = player.games.filter(free_play.HAS_MOVES, mode__in=_MODES)
    latest = games.select_related("attempt").order_by("-created_at", "-pk")[:RECENT_GAMES]
    return [(game, _origin_of(game), _label_of(game)) for game in latest]


def _origin_of(game: Game) -> str:
    """What sets it apart from a ranked daily or a whole free game: archive or played-on."""
    is_practice = game.mode == attempts.PRACTICE_MODE
    if is_practice and days.had_closed(game.attempt.daily_id, game.created_at):
        return "archive"
    return "played-on" if is_practice or game.mode == free_play.CONTINUED_MODE else ""


def _label_of(game: Game) -> str:
    """What the list says in place of the game's outcome, if anything."""
    day = game.attempt.daily_id if game.mode == attempts.RANKED_MODE else None
    if day and game.attempt.standing == Standing.SECOND:
        return str(_("Set aside"))
    if game.outcome == Outcome.WON and day and days.had_closed(day, game.ended_at):
        return str(_("Won later"))
    is_open = game.is_current or (day and not days.is_closed(day))
    return str(_("Playing")) if is_open and not game.outcome else ""


def weeks_of(player: Player | None, habit: streaks.Habit, first: date) -> list[list[Day | None]]:
    """Weeks from Monday, with None for the days of the neighbouring months."""
    weeks = Calendar().monthdatescalendar(first.year, first.month)
    marks = dict.fromkeys(habit.won, "won") | dict.fromkeys(habit.run.days_off, "day-off")
    medals, wins, today = {}, {}, days.today()
    if player:
        shown = weeks[0][0], weeks[-1][-1]
        medals = awards.best_by_day(player, *shown)
        wins = attempts.first_wins(player, *shown)
        tried = player.attempts.filter(daily__day__range=shown).values_list("daily", "finished_at")
        for day, finished_at in tried.order_by(F("finished_at").asc(nulls_last=True)):
            marks.setdefault(day, "won-late" if finished_at else "tried")

    def cell(day: date) -> Day:
        unplayed = "future" if day > today else "open" if day == today else "missed"
        return Day(day, marks.get(day, unplayed), medals.get(day), wins.get(day))

    return [[cell(day) if day.month == first.month else None for day in week] for week in weeks]


def _ordinary_games(player: Player) -> QuerySet[Game]:
    return player.games.filter(ORDINARY_GAME, ~SET_ASIDE, mode__in=_FROM_THE_START)


def unassessed(player: Player) -> list[Game]:
    """The games that the average skill lacks. Nothing is assessed until it is looked at."""
    ended = _ordinary_games(player).filter(outcome__in=[Outcome.WON, Outcome.GIVEN_UP])
    latest = ended.select_related("assessment").order_by("-ended_at")[:AVERAGED]
    return [game for game in latest if not game.current_assessment]


def skill_trend(player: Player) -> list[dict[str, Any]]:
    """The skill in each of the latest assessed games, oldest first, with a moving average."""
    with_skill = Assessment.objects.filter(game__in=_ordinary_games(player), skill__isnull=False)
    assessed = with_skill.order_by("-game__ended_at")
    latest = assessed.filter(version=coach.VERSION)[: SKILL_GAMES + AVERAGED]
    games = [(at, skill or 0) for at, skill in latest.values_list("game__ended_at", "skill")][::-1]
    skills = [skill for _at, skill in games]
    return [
        {"ended_at": at, "skill": skill, "average": round(mean(skills[: index + 1][-AVERAGED:]))}
        for index, (at, skill) in enumerate(games)
    ][-SKILL_GAMES:]


def record(player: Player | None) -> dict[str, Any]:
    """The context of the parts of My page that follow the player's games."""
    habit, league = streaks.habit_of(player), progress(player, days.today())
    context: dict[str, object] = {
        "player": player,
        "habit": habit,
        "league": league,
        "longest_streak": habit.run.longest,
    }
    if player:
        context |= figures(player)
        context["chart"] = time_chart.chart_of(player, league.league)
        context["games"] = recent_games(player)
        context["skill_trend"] = skill_trend(player)
        context["unassessed"] = unassessed(player)
    return context


@require_safe
def me(request: HttpRequest) -> HttpResponse:
    player = visitor_of(request).player
    context = {
        "can_send_mail": settings.CAN_SEND_MAIL,
        "is_saved": player and offers.is_saved(player),
        "journey": JourneyProgress.of(player),
        "shelf": trophies.shelf_of(player),
    }
    return render(request, "profiles/me.html", record(player) | context)


@require_GET
@never_cache
def ask_for_skill(request: HttpRequest) -> HttpResponse:
    """For when the skill's place on My page comes into sight. The page's socket brings it."""
    if player := visitor_of(request).player:
        coaching.catch_up(unassessed(player))
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


class MyPageSocket(LiveSocket):
    """Follows a game that ends elsewhere, its skill, a race that is settled, and the day's turn."""

    def draw(self) -> Drawing:
        if (player := self.player) is None:
            return Drawing(dismissed=[self])
        # Before drawing, so that what changes meanwhile is heard of or shown.
        races = Race.objects.filter(racers__game__player=player, is_over=False)
        topics = [free_play.topic(player.pk), attempts.topic(player.pk), *(r.topic for r in races)]
        until = days.next_change() + days.stagger(player.pk)
        context = record(player)
        topics += [coaching.topic(game.key) for game in context["unassessed"]]
        regions: Regions = {
            f"own-{part}": render_to_string(f"profiles/{part}.html", context)
            for part in ("figures", "games", "races")
        }
        return Drawing({self: regions}, topics, until)


@require_safe
def calendar(request: HttpRequest, year: str = "", month: str = "") -> HttpResponse:
    shown = Period.around(Span.MONTH, date(int(year), int(month), 1) if year else days.today())
    if shown.first > days.today():
        raise Http404
    player = visitor_of(request).player
    habit = streaks.habit_of(player, shown.first)
    weeks = weeks_of(player, habit, shown.first)
    marks = [day.mark for week in weeks for day in week if day]
    context = {
        "habit": habit,
        "period": shown,
        "earlier_url": _calendar_url(shown.earlier),
        "later_url": _calendar_url(shown.later),
        "ms_until_stale": days.ms_until_next(),
        "weeks": weeks,
        "key": [*Medal.choices[::-1], *(each for each in _DAY_LABELS.items() if each[0] != "won")],
        "won": marks.count("won"),
    }
    return render(request, "profiles/calendar.html", context)


def _calendar_url(month: Period | None) -> str:
    return reverse("calendar", args=[month.first.year, f"{month.first:%m}"]) if month else ""


@require_GET
@never_cache
def trophy_news(request: HttpRequest) -> HttpResponse:
    """New trophies, for a result on the screen. Only htmx gets them, so no link uses them up."""
    player = visitor_of(request).player if getattr(request, "htmx", False) else None
    after_daily = "daily" in request.GET
    if player and (line := trophies.news_line(player, get_language(), after_daily=after_daily)):
        return HttpResponse(line)
    return HttpResponse(status=HTTPStatus.NO_CONTENT)
