from contextlib import suppress

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import Resolver404, resolve
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh, trigger_client_event

from game import free_play, guide
from game.engine.view import View
from game.models import Game, Outcome
from game.play.modes import MODES
from game.rendering.board import board_of, undealt_board
from players.models import Player
from players.preferences import WayForm
from players.visitors import visitor_of

# Where a closed board can't return to: a 404 by now, or a page whose socket would store a new guest
# and game, just after a deletion.
_NO_WAY_BACK = {"game", "closed_game", "home", "learn", "step"}


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    player = visitor_of(request).player
    game = free_play.current_game(player)
    undealt = View(way=free_play.chosen_way(player))
    board = board_of(game) if game else undealt_board(free_play.MODE, undealt)
    return render(request, "game/home.html", _at_home(player, board))


@require_safe
def game_page(request: HttpRequest, key: str) -> HttpResponse:
    if not request.headers.get("Cookie"):
        return render(request, "game/no_cookies.html", status=404)
    game = own_game(request, key)
    if game.outcome == Outcome.SOLVED:
        return redirect("solution", key)
    own_page = MODES[game.mode].display.page(request, game)
    return own_page or render(request, "game/game.html", {"board": board_of(game)})


@require_POST
def new_game(request: HttpRequest) -> HttpResponse:
    player = visitor_of(request).stored_player()
    # Without that field, it is the plain button, and no switch being on means nothing.
    is_choosing = "choose" in request.POST and (choice := WayForm(request.POST)).is_valid()
    if is_choosing:
        player.save_preferences(choice.cleaned_data)
    game = free_play.new_game(player, way=free_play.chosen_way(player))
    if not getattr(request, "htmx", False):
        return redirect("home")
    # Swapped in, since loading a page would leave full screen.
    context = _at_home(player, board_of(game)) | {"fresh": True}
    response = render(request, "game/board.html", context)
    return trigger_client_event(response, "preferences-saved") if is_choosing else response


@require_POST
def resume_game(request: HttpRequest, key: str) -> HttpResponse:
    free_play.resume(own_game(request, key))
    return redirect("home")


@require_safe
def learn(request: HttpRequest) -> HttpResponse:
    game = guide.unfinished(visitor_of(request).player)
    board = board_of(game) if game else undealt_board(guide.Guide.name, guide.FIRST_VIEW)
    return render(request, "game/learn.html", {"board": board})


@require_safe
def reload(request: HttpRequest) -> HttpResponse:
    """Has htmx reload the page. A board's socket sends a page from another build here."""
    return HttpResponseClientRefresh()


@require_safe
def closed(request: HttpRequest) -> HttpResponse:
    """Where a board goes when its game is no longer this browser's."""
    reason = _(
        "Your game was closed. You have logged out or deleted your data, "
        "or the site has been restored from a backup."
    )
    with suppress(Resolver404):  # Only ever back to a page of this site's.
        if resolve(path := request.GET.get("from", "")).url_name not in _NO_WAY_BACK:
            messages.info(request, reason)
            return HttpResponseRedirect(path)
    return render(request, "game/closed.html", {"reason": reason})


@require_http_methods(["GET", "HEAD", "POST"])
def challenge(request: HttpRequest, key: str) -> HttpResponse:
    game = free_play.find_challenge(key)
    if game is None:
        return render(request, "game/challenge_gone.html", status=404)
    if game.challenge:
        return redirect("challenge", game.challenge.key)
    visitor = visitor_of(request)
    if request.method == "POST":
        return redirect(free_play.accept_challenge(visitor.stored_player(), game))
    return render(request, "game/challenge.html", free_play.challenge_context(game, visitor.player))


def own_game(request: HttpRequest, key: str) -> Game:
    player = visitor_of(request).player
    if player is None:
        raise Http404
    return get_object_or_404(player.games, key=key)


def _at_home(player: Player | None, board: dict[str, object]) -> dict[str, object]:
    previous = free_play.previous_game(player)
    return {"board": board, "at_home": True, "previous": previous}
