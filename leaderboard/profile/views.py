from datetime import date

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from journey.play.progress import Progress
from leaderboard.dailies import days, streaks
from leaderboard.medals.awards import Medal
from leaderboard.profile import skill, stats
from leaderboard.trophies.shelf import shelf_of
from players.visitors.visitor import visitor_of


@require_safe
def me(request: HttpRequest) -> HttpResponse:
    player = visitor_of(request).player
    won = streaks.days_won(player)
    context: dict[str, object] = {
        "streak": streaks.current(player, won),
        "longest_streak": streaks.longest(won),
        "ms_until_stale": days.ms_until(days.next_change()),
        "can_send_mail": settings.CAN_SEND_MAIL,
        "journey": Progress.of(player),
        "shelf": shelf_of(player),
    }
    if player:
        context |= stats.figures(player)
        context |= {"chart": stats.chart(player), "games": stats.recent_games(player)}
        context["skill_trend"] = skill.trend(player)
    return render(request, "leaderboard/me.html", context)


@require_safe
def calendar(request: HttpRequest, year: str = "", month: str = "") -> HttpResponse:
    this_month = days.today().replace(day=1)
    first = date(int(year), int(month), 1) if year else this_month
    if first > this_month:
        raise Http404
    weeks = stats.month(visitor_of(request).player, first)
    marks = [day.mark for week in weeks for day in week if day]
    context = {
        "first": first,
        "ms_until_stale": days.ms_until_next(),
        "weeks": weeks,
        "medals": list(Medal)[::-1],
        "won": marks.count("won"),
        "length": len(marks),
        "month_before": first - days.ONE_DAY if first > days.FIRST else None,
        "month_after": first + len(marks) * days.ONE_DAY if first < this_month else None,
    }
    return render(request, "leaderboard/calendar.html", context)
