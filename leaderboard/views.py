from dataclasses import replace
from datetime import date

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from game.engine.rules import DANISH, Rules
from game.rendering.board import board_of
from game.review import recordings, replays
from game.review.live import SolutionSocket
from game.review.views import solution_page
from game.templatetags.game_tags import seconds
from leaderboard import shared_results, start_screen
from leaderboard.dailies import attempts, days
from leaderboard.dailies.days import Period, Span
from leaderboard.leagues import live as live_leagues
from leaderboard.medals import earning, pace
from leaderboard.models import IS_RANKED, Attempt, Daily
from leaderboard.ranking import lists, live, tallies
from leaderboard.ranking.standings import PAGE_SIZE, Bands, Listing, Order, page_number
from players.stale_forms import ITS_ADDRESS, NOTHING, about
from players.visitors import visitor_of
from races.ratings.models import ACTIVE_FOR, ESTABLISHED_AFTER, Rating


@require_safe
def daily(request: HttpRequest) -> HttpResponse:
    player, today = visitor_of(request).player, days.today()
    yesterday = today - days.ONE_DAY
    attempt = attempts.on_the_table(player, today)
    if attempt is None and not days.is_closed(yesterday):
        carried_over = attempts.on_the_table(player, yesterday)
        attempt = carried_over if carried_over and not carried_over.game.outcome else None
    return _board(request, attempt) if attempt else start_screen.page(request, today)


@require_safe
def daily_of_day(request: HttpRequest, day: date) -> HttpResponse:
    player = visitor_of(request).player
    find = attempts.unfinished_practice if days.is_closed(day) else attempts.on_the_table
    attempt = find(player, day)
    return _board(request, attempt) if attempt else start_screen.page(request, day)


@require_safe
def shared_result(request: HttpRequest, key: str) -> HttpResponse:
    result = shared_results.find(key)
    status = 200 if result else 404
    return render(request, "leaderboard/shared_result.html", {"result": result}, status=status)


@require_POST
@about(ITS_ADDRESS)
def start(request: HttpRequest, day: date) -> HttpResponse:
    today = days.today()
    if day != today:
        # The start screen was left open past midnight. Nobody's clock starts unasked.
        return redirect(reverse("daily_of_day", args=[today], query={"stale": 1}))
    attempts.start(visitor_of(request).stored_player(for_daily=True), day)
    return redirect("daily")


@require_http_methods(["GET", "HEAD", "POST"])
@about(ITS_ADDRESS)
def start_without_clock(request: HttpRequest, day: date) -> HttpResponse:
    """Asks first, since it uses up the day's ranked attempt."""
    visitor, today = visitor_of(request), days.today()
    if day != today:
        return redirect(reverse("daily_of_day", args=[today], query={"stale": 1}))
    attempt = attempts.attempt_of(visitor.player, day)
    if attempt is None and request.method != "POST":
        back_url = reverse("daily_of_day", args=[day])
        return render(request, "leaderboard/no_clock.html", {"back_url": back_url})
    attempt = attempt or attempts.start(visitor.stored_player(for_daily=True), day, is_relaxed=True)
    if not attempt.game.is_relaxed:
        messages.info(request, _("You had already begun today’s deal with the clock."))
    return redirect("daily")


@require_POST
@about(NOTHING)
def start_from_archive(request: HttpRequest, day: date) -> HttpResponse:
    if not days.is_closed(day):
        return redirect("daily_of_day", day)
    player = visitor_of(request).stored_player()
    return redirect(attempts.resume_or_start_practice(player, day).game)


@require_POST
@about(NOTHING)
def earn_place(request: HttpRequest, day: date) -> HttpResponse:
    attempt = attempts.attempt_of(visitor_of(request).player, day)
    if attempt is None or attempt.finished_at is None or attempt.is_confirmed:
        messages.info(request, _("You have no provisional result on that day."))
        return redirect("leaderboard_of_day", day)
    earning.deal_for(attempt)
    needed = seconds(pace.needed_for(attempt.ms, attempt.moves))
    said = _("Win at %(pace)s\xa0s a move or faster.") % {"pace": needed}
    if visitor_of(request).preferences.one_tap:  # The message takes that reminder's place.
        said += " " + _("In this game, tap both cards.")
    messages.info(request, said)
    return redirect("home")


@require_safe
def leaderboard(request: HttpRequest, day: date | None = None) -> HttpResponse:
    player, today = visitor_of(request).player, days.today()
    listing = Listing.from_query(day or today, request.GET.dict())
    if listing.page > 1:
        listing = replace(listing, page=min(listing.page, Bands(listing).pages))
    context = live.context(listing, player)
    context["is_unusual"] = listing.is_filtered or listing.order != Order.TIME
    return render(request, "leaderboard/leaderboard.html", context)


@require_safe
def points(request: HttpRequest, span: str, day: date | None = None) -> HttpResponse:
    context: dict[str, object] = {"span": span, "is_unusual": True}
    if span in Span.values:
        period = Period.around(Span(span), day or days.today())
        key = tallies.key_of(period.span, period.first)
        context |= {
            "period": period,
            "earlier_url": period.earlier and reverse(span, args=[period.earlier.last]),
            "later_url": period.later and reverse(span, args=[period.later.first]),
        }
    else:
        key = tallies.STREAK if span == "streaks" else tallies.ALL_TIME
    page = lists.Page(key, page_number(request.GET.dict()))
    context |= lists.context(page, visitor_of(request).player)
    return render(request, "leaderboard/points.html", context)


@require_safe
def league(request: HttpRequest) -> HttpResponse:
    context = live_leagues.context(page_number(request.GET.dict()), visitor_of(request).player)
    return render(request, "leaderboard/league.html", context)


@require_safe
def ratings(request: HttpRequest) -> HttpResponse:
    number = Paginator(Rating.objects.listed(), PAGE_SIZE).get_page(request.GET.get("page")).number
    context = lists.context(lists.Page(lists.RATING, number), visitor_of(request).player)
    context |= {"races_needed": ESTABLISHED_AFTER, "active_days": ACTIVE_FOR.days}
    return render(request, "leaderboard/ratings.html", context)


@require_safe
def replay(request: HttpRequest, day: date, number: int) -> HttpResponse:
    if not days.is_closed(day):
        raise Http404
    results = Attempt.objects.filter(IS_RANKED, daily=day).select_related("game", "player")
    attempt = get_object_or_404(results, pk=number)
    title = _("%(name)s’s game") % {"name": attempt.player.name}
    framing = replays.Framing(title, reverse("leaderboard_of_day", args=[day]))
    return replays.page(request, recordings.recording_of(attempt.game), framing)


@require_safe
def par_line(request: HttpRequest, day: date) -> HttpResponse:
    if not days.is_closed(day):
        raise Http404
    deal = get_object_or_404(Daily, day=day).deal
    return solution_page(request, deal, reverse("leaderboard_of_day", args=[day]), DANISH)


class ParLineSocket(SolutionSocket):
    def deal(self) -> tuple[str, Rules] | None:
        daily = Daily.objects.filter(day=self.route["day"]).first()
        return (daily.deal, DANISH) if daily and days.is_closed(daily.day) else None


def _board(request: HttpRequest, attempt: Attempt) -> HttpResponse:
    context = {"day": attempt.daily_id, "board": board_of(attempt.game)}
    return render(request, "leaderboard/daily.html", context)
