from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from game.unranked import challenges
from players.visitors.visitor import visitor_of


@require_http_methods(["GET", "HEAD", "POST"])
def challenge(request: HttpRequest, key: str) -> HttpResponse:
    game = get_object_or_404(challenges.open_to_challenge(), key=key)
    if game.challenge:
        return redirect("challenge", game.challenge.key)
    visitor = visitor_of(request)
    if request.method == "POST":
        return redirect(challenges.accept(visitor.stored_player(), game))
    context = {
        "challenge": game,
        "game": challenges.game_of(visitor.player, game),
        "results": challenges.results(game),
    }
    return render(request, "game/challenge.html", context)
