from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from game.engine.view import View
from game.models import Game, Outcome
from game.play.modes import MODES
from game.rendering.pages import board_of, undealt_board
from game.unranked import challenges, free_play, guide
from players.models import Player
from players.visitors.visitor import visitor_of


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    player = visitor_of(request).player
    game = free_play.current_game(player)
    board = board_of(game) if game else undealt_board(free_play.MODE, View())
    return render(request, "game/home.html", _at_home(player, board))


@require_safe
def game_page(request: HttpRequest, key: str) -> HttpResponse:
    game = own_game(request, key)
    if game.outcome == Outcome.SOLVED:
        return redirect("solution", key)
    if elsewhere := MODES[game.mode].home(game):
        return redirect(elsewhere)
    return render(request, "game/game.html", {"board": board_of(game)})


@require_POST
def new_game(request: HttpRequest) -> HttpResponse:
    player = visitor_of(request).stored_player()
    game = free_play.new_game(player)
    if not getattr(request, "htmx", False):
        return redirect("home")
    # Swapped in, since loading a page would leave full screen.
    context = _at_home(player, board_of(game)) | {"fresh": True}
    return render(request, "game/board.html", context)


@require_POST
def resume_game(request: HttpRequest, key: str) -> HttpResponse:
    free_play.resume(own_game(request, key))
    return redirect("home")


@require_safe
def learn(request: HttpRequest) -> HttpResponse:
    board = undealt_board(guide.Guide.name, guide.FIRST_VIEW)
    return render(request, "game/learn.html", {"board": board})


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


def own_game(request: HttpRequest, key: str) -> Game:
    player = visitor_of(request).player
    if player is None:
        raise Http404
    return get_object_or_404(player.games, key=key)


def _at_home(player: Player | None, board: dict[str, object]) -> dict[str, object]:
    return {"board": board, "at_home": True, "previous": free_play.previous_game(player)}
