from datetime import date
from http import HTTPStatus

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_safe

from journey.play.progress import JourneyProgress
from leaderboard.dailies import days, streaks
from leaderboard.dailies.days import Period, Span
from leaderboard.medals.awards import Medal
from players.visitors.visitor import visitor_of
from profiles.my_page import stats
from profiles.trophies import granting


@require_safe
def me(request: HttpRequest) -> HttpResponse:
    player = visitor_of(request).player
    won = streaks.days_won(player)
    context: dict[str, object] = {
        "streak": streaks.current(player, won),
        "longest_streak": streaks.longest(won),
        "ms_until_stale": days.ms_until(days.next_change()),
        "can_send_mail": settings.CAN_SEND_MAIL,
        "journey": JourneyProgress.of(player),
        "shelf": granting.shelf_of(player),
    }
    if player:
        context |= stats.figures(player)
        context |= {"chart": stats.chart(player), "games": stats.recent_games(player)}
        context["skill_trend"] = stats.skill_trend(player)
    return render(request, "profiles/me.html", context)


@require_safe
def calendar(request: HttpRequest, year: str = "", month: str = "") -> HttpResponse:
    shown = Period.around(Span.MONTH, date(int(year), int(month), 1) if year else days.today())
    if shown.first > days.today():
        raise Http404
    weeks = stats.month(visitor_of(request).player, shown.first)
    marks = [day.mark for week in weeks for day in week if day]
    context = {
        "first": shown.first,
        "ms_until_stale": days.ms_until_next(),
        "weeks": weeks,
        "medals": list(Medal)[::-1],
        "won": marks.count("won"),
        "length": shown.length,
        "month_before": shown.earlier and shown.earlier.first,
        "month_after": shown.later and shown.later.first,
    }
    return render(request, "profiles/calendar.html", context)


@require_GET
@never_cache
def trophy_news(request: HttpRequest) -> HttpResponse:
    """For a result that is on the screen. Only htmx is answered, so no link can use the news up."""
    player = visitor_of(request).player if getattr(request, "htmx", False) else None
    if player and (trophies := granting.take_news(player)):
        return render(request, "trophies/news.html", {"trophies": trophies})
    return HttpResponse(status=HTTPStatus.NO_CONTENT)
