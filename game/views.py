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
from game.leaving import leaves_page
from game.models import Game, Outcome
from game.play.modes import MODES
from game.rendering.board import board_of, undealt_board
from players import whose
from players.models import Player
from players.preferences import WayForm, no_such_settings
from players.stale_forms import ITS_ADDRESS, NOTHING, about
from players.visitors import visitor_of
from realtime import links

# Where a closed board can't return to: a 404 by now, or a page whose socket would store a new guest
# and game, just after a deletion.
_NO_WAY_BACK = {"game", "closed_game", "home", "learn", "step"}


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    player = visitor_of(request).player
    game = free_play.current_game(player)
    undealt = View.undealt(free_play.chosen_way(player), free_play.chosen_rules(player))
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
@leaves_page
@about(NOTHING)
def new_game(request: HttpRequest) -> HttpResponse:
    # Without that field, it is the plain button, and no switch being on means nothing.
    choice = WayForm(request.POST).changes() if "choose" in request.POST else {}
    if choice is None:
        return no_such_settings()
    player = visitor_of(request).stored_player()
    if choice:
        player.save_preferences(choice)
    game = free_play.new_chosen_game(player)
    if "away" in request.POST or not getattr(request, "htmx", False):
        return redirect("home")
    # Swapped in, since loading a page would leave full screen.
    context = _at_home(player, board_of(game)) | {"fresh": True}
    response = render(request, "game/board.html", context)
    return trigger_client_event(response, "preferences-saved") if choice else response


@require_POST
@about(ITS_ADDRESS)
def resume_game(request: HttpRequest, key: str) -> HttpResponse:
    if (game := own_game(request, key)).outcome:
        messages.info(request, _("That game has ended meanwhile, so nothing changed."))
    else:
        free_play.resume(game)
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
    visitor, key = visitor_of(request), request.GET.get("game", "")
    owner = whose.owner_in(request.GET.get("was", ""))
    games = Game.objects.filter(player__is_active=True, key=key)
    game = games.first() if owner and key.isalnum() else None
    if game and visitor.player and game.player_id == visitor.player.pk:
        return redirect(game)  # They have logged in again meanwhile.
    change = whose.why_gone(owner, visitor, is_stored=game is not None)
    reason = _("%(reason)s, so the game was closed.") % {"reason": change.clause}
    way_back = _way_back(request.GET.get("from", ""))
    if way_back and game is None:
        messages.info(request, reason)
        return HttpResponseRedirect(way_back)
    context: dict[str, object] = {"reason": reason}
    if game:
        context["clock_runs"] = game.against_the_clock and not game.outcome
        context["after_log_in"] = change.log_in_helps and (way_back or game.get_absolute_url())
    return render(request, "game/closed.html", context)


def _way_back(path: str) -> str:
    with suppress(Resolver404):  # Only ever back to a page of this site's.
        if resolve(links.without_prefix(path)).url_name not in _NO_WAY_BACK:
            return path
    return ""


@require_http_methods(["GET", "HEAD", "POST"])
@about(ITS_ADDRESS)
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
