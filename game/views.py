from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from game import free_play, guide, words
from game.engine.deal import BadDeal, Deal
from game.engine.view import View
from game.models import Game
from game.pages import board_of, undealt_board
from players.models import Player
from players.visitor import visitor_of


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    player = visitor_of(request).player
    game = free_play.current_game(player)
    board = board_of(game) if game else undealt_board(free_play.FreePlay.name, View())
    return render(request, "game/home.html", _at_home(player, board))


@require_safe
def play_deal(request: HttpRequest) -> HttpResponse:
    if "deal" not in request.GET:
        return redirect("home")
    text = request.GET["deal"]
    try:
        deal = Deal.parse(text)
    except BadDeal as error:
        context = {"fault": words.bad_deal_text(error), "text": text}
        return render(request, "game/bad_deal.html", context, status=400)
    return redirect(free_play.new_game(visitor_of(request).stored_player(), deal))


@require_safe
def game_page(request: HttpRequest, key: str) -> HttpResponse:
    return render(request, "game/game.html", {"board": board_of(_own_game(request, key))})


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
    free_play.resume(_own_game(request, key))
    return redirect("home")


@require_safe
def learn(request: HttpRequest) -> HttpResponse:
    board = undealt_board(guide.Guide.name, guide.FIRST_VIEW)
    return render(request, "game/learn.html", {"board": board})


def _own_game(request: HttpRequest, key: str) -> Game:
    player = visitor_of(request).player
    if player is None:
        raise Http404
    return get_object_or_404(player.games, key=key)


def _at_home(player: Player | None, board: dict[str, object]) -> dict[str, object]:
    return {"board": board, "at_home": True, "previous": free_play.previous_game(player)}
