"""The page of rules, and beginning a game from it."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from game import free_play
from game.engine.rules import RULES
from game.models import Game
from game.tips import DEALS, WON_PERCENT
from players.models import Player
from players.stale_forms import NOTHING, about
from players.visitors import visitor_of


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    return render(request, "rules/page.html", {"deals": DEALS, "won": WON_PERCENT})


@require_http_methods(["GET", "HEAD", "POST"])
@about(NOTHING)
def begin(request: HttpRequest, name: str) -> HttpResponse:
    """A game in progress goes on if it has these rules, and is otherwise left only after asking."""
    if name not in RULES:
        raise Http404
    visitor = visitor_of(request)
    going = _in_progress(visitor.player)
    if going and going.rules == RULES[name]:
        return redirect("home")
    if request.method != "POST":
        return _ask(request) if going else redirect("rules")
    if going and "asked" not in request.GET:
        return redirect(f"{request.path}?asked=1")
    player = visitor.stored_player()
    player.save_preferences({"rules": name})
    free_play.new_chosen_game(player)
    return redirect("home")


def _in_progress(player: Player | None) -> Game | None:
    if player is None:
        return None
    return player.games.filter(free_play.HAS_MOVES, is_current=True, outcome="").first()


def _ask(request: HttpRequest) -> HttpResponse:
    context = {
        "question": _("Start a new game?"),
        "consequence": _("You are in the middle of a game by other rules. It will be put aside."),
        "button": _("Yes, start a new game"),
        "back_url": reverse("rules"),
    }
    return render(request, "parts/confirm.html", context)
