from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from leaderboard.trophies import granting
from players.visitors.visitor import visitor_of


@require_GET
@never_cache
def news(request: HttpRequest) -> HttpResponse:
    """For a result that is on the screen. Only htmx is answered, so no link can use the news up."""
    player = visitor_of(request).player if getattr(request, "htmx", False) else None
    if player and (trophies := granting.take_news(player)):
        return render(request, "trophies/news.html", {"trophies": trophies})
    return HttpResponse(status=HTTPStatus.NO_CONTENT)
