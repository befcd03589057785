from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_safe

from game.engine.deal import BadDeal, Deal
from game.models import Outcome
from game.rendering import words
from game.review import views as review_views
from game.unranked import free_play
from players.visitors.visitor import visitor_of


@require_safe
def play_deal(request: HttpRequest) -> HttpResponse:
    if "deal" not in request.GET:
        return redirect("own_deal")
    return _use_deal(request, request.GET["deal"], solve=False)


@require_http_methods(["GET", "HEAD", "POST"])
def own_deal(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "game/own_deal.html")
    return _use_deal(request, request.POST.get("deal", ""), solve="solve" in request.POST)


@require_safe
def solution(request: HttpRequest, key: str) -> HttpResponse:
    return review_views.solution(request, key)


def _use_deal(request: HttpRequest, text: str, *, solve: bool) -> HttpResponse:
    try:
        deal = Deal.parse(text)
    except BadDeal as error:
        context = {"fault": words.bad_deal_text(error), "text": text}
        return render(request, "game/own_deal.html", context, status=400)
    player = visitor_of(request).stored_player()
    if not solve:
        return redirect(free_play.new_game(player, deal))
    # Stored as a game, which gives the solution an address that holds no cards.
    game = player.games.create(
        mode=free_play.CONTINUED_MODE,
        deal=str(deal),
        outcome=Outcome.SOLVED,
        ended_at=timezone.now(),
    )
    return redirect("solution", game.key)
