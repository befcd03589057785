from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from game import free_play
from game.engine.deal import BadDeal, Deal
from game.engine.notation.reading import Reading
from game.engine.notation.typed_lines import lines_in
from game.engine.pyramid import ROWS
from game.engine.rules import Rules
from game.engine.state import Way
from game.engine.view import View
from game.models import Game, Outcome
from game.rendering.board import undealt_board
from game.review import views as review_views
from game.review.replays import Framing
from game.typed import feedback, rule_sets
from game.typed.feedback import Picture, picture_of
from game.typed.rule_sets import RULE_SETS
from game.views import own_game
from players.stale_forms import NOTHING, about
from players.visitors import visitor_of
from realtime.limits import OverLimit

LONGEST_TEXT = 10_000
_TYPED_TEMPLATES = {
    "game/review.html": "typed/solution.html",
    "game/no_solution.html": "typed/no_solution.html",
}


@require_safe
def play_deal(request: HttpRequest) -> HttpResponse:
    """The board's socket deals, so that a link's preview stores nothing."""
    if "deal" not in request.GET:
        return redirect(reverse("own_deal", query=request.GET))
    return _use_deal(request, request.GET["deal"], solve=False)


@require_http_methods(["GET", "HEAD", "POST"])
@about(NOTHING)
def own_deal(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _first_form(request)
    text = request.POST.get("deal", "")
    if "preview" in request.POST:
        return render(request, "typed/reading.html", {"picture": _picture(text, is_draft=True)})
    return _use_deal(request, text, solve="solve" in request.POST)


@require_safe
def solution(request: HttpRequest, key: str) -> HttpResponse:
    """A game's solution. A typed deal's page also shows how its cards were read."""
    game = own_game(request, key)
    if game.outcome != Outcome.SOLVED:
        if not review_views.may_see_solution(game):
            raise Http404
        return _solution_of_played(request, game)
    correct_url = f"{reverse('own_deal')}?game={key}"
    try:
        response = review_views.solution_page(request, game.deal, correct_url, game.rules)
    except OverLimit as error:
        context = {"is_waiting": True, "refusal": error.text}
        response = TemplateResponse(request, "game/no_solution.html", context, **error.as_http)
    # The menu marks the section that a framing leads back to.
    context = {"framing": Framing("", correct_url)} | (response.context_data or {})
    context |= {"close_url": request.path, "rules_title": RULE_SETS[game.rules].title}
    # Someone who follows the moves gets nothing else, so that they fit beside another app.
    is_following = "step" in request.GET and "step" in context
    if not is_following and (template := _TYPED_TEMPLATES.get(str(response.template_name))):
        response.template_name = template
        context |= _verdict_context(game) | {"correct_url": correct_url, "is_embedded": True}
    response.context_data = context
    return response


def _solution_of_played(request: HttpRequest, game: Game) -> HttpResponse:
    response = review_views.solution_page(request, game.deal, game.get_absolute_url(), game.rules)
    title = "" if game.rules.is_ordinary else RULE_SETS[game.rules].title
    response.context_data = (response.context_data or {}) | {"rules_title": title}
    return response


def _verdict_context(game: Game) -> dict[str, Any]:
    text = _text_of(game)
    others = {rules: each for rules, each in RULE_SETS.items() if rules != game.rules}
    rule_sets = {"rule_set": RULE_SETS[game.rules], "other_rule_sets": others}
    return {"game": game, "text": text, "picture": _picture(text), **rule_sets}


def _first_form(request: HttpRequest) -> HttpResponse:
    game = _game_to_correct(request, request.GET.get("game", ""))
    text = _text_of(game) if game else ""
    picture = _picture(text, is_draft=True)
    if "rules" not in request.GET:
        remembered = free_play.chosen_rules(visitor_of(request).player)
        return _form(request, text, game.rules if game else remembered, picture)
    if rules := rule_sets.named(request.GET["rules"]):
        return _form(request, text, rules, picture)
    return _no_such_rules(request, text, picture)


def _no_such_rules(request: HttpRequest, text: str, picture: Picture) -> HttpResponse:
    fault = _("We don’t know those rules. Choose the Danish or the classic ones.")
    return _form(request, text, None, picture._replace(faults=[fault, *picture.faults]), status=400)


def _use_deal(request: HttpRequest, text: str, *, solve: bool) -> HttpResponse:
    sent = request.POST if request.method == "POST" else request.GET
    if (rules := rule_sets.named(sent.get("rules"))) is None:
        return _no_such_rules(request, text, _picture(text))
    reading = _read(text)
    try:
        deal = Deal.from_reading(reading)
    except BadDeal:
        return _form(request, text, rules, _picture(text), status=400)
    try:
        return _solve(request, deal, rules, text) if solve else _play(request, deal, rules, reading)
    except OverLimit as error:
        picture = picture_of(reading)._replace(faults=[error.text])
        return _form(request, text, rules, picture, **error.as_http)


def _play(request: HttpRequest, deal: Deal, rules: Rules, reading: Reading) -> HttpResponse:
    way, game = _way(request), None
    if request.method == "POST":
        game = free_play.new_game(visitor_of(request).stored_player(), deal, way=way, rules=rules)
    if notes := feedback.notes_in_brief(reading):
        messages.info(request, notes)
    if game:
        return redirect(game)
    board = undealt_board(free_play.MODE, View.undealt(way, rules))
    board["socket_path"] = free_play.socket_for(deal, rules)
    context = {"board": board, "deal": str(deal), "rules": rules}
    return render(request, "game/linked_deal.html", context)


def _way(request: HttpRequest) -> Way:
    """The form offers the remembered way as switches, and only what it sends counts."""
    if request.method == "POST":
        return Way("relaxed" in request.POST, "open_pyramid" in request.POST)
    return free_play.chosen_way(visitor_of(request).player)


def _solve(request: HttpRequest, deal: Deal, rules: Rules, text: str) -> HttpResponse:
    # Stored as a game, which gives the solution an address that holds no cards.
    games = visitor_of(request).stored_player().games
    typed = {
        "deal": str(deal),
        "rules": rules,
        "typed_text": text.rstrip().replace("\0", "\u200b"),  # PostgreSQL can't hold a NUL.
        "outcome": Outcome.SOLVED,
    }
    # Going back and forth between the rules stores each answer once.
    game = games.filter(**typed).first() or games.create(
        mode=free_play.CONTINUED_MODE, ended_at=timezone.now(), **typed
    )
    return redirect("solution", game.key)


def _form(
    request: HttpRequest, text: str, rules: Rules | None, picture: Picture, **refusal: Any
) -> HttpResponse:
    context = {"text": text, "picture": picture, "was_refused": bool(refusal), "way": _way(request)}
    context |= {"chosen": rules, "rule_sets": RULE_SETS}
    return TemplateResponse(request, "game/own_deal.html", context, **refusal)


def _is_too_long(text: str) -> bool:
    return len(text.rstrip()) > LONGEST_TEXT


def _read(text: str) -> Reading:
    return Reading([] if _is_too_long(text) else list(lines_in(text.rstrip())))


def _picture(text: str, *, is_draft: bool = False) -> Picture:
    picture = picture_of(_read(text), is_draft=is_draft)
    if not _is_too_long(text):
        return picture
    fault = _("The text is too long: %(most)d characters at most. Type one deal at a time.")
    return picture._replace(faults=[fault % {"most": LONGEST_TEXT}])


def _game_to_correct(request: HttpRequest, key: str) -> Game | None:
    """Never of a game that was dealt, whose cards may still be secret."""
    player = visitor_of(request).player if key.isalnum() else None
    return player.games.filter(key=key, outcome=Outcome.SOLVED).first() if player else None


def _text_of(game: Game) -> str:
    """The deal as it was typed, or a line for each row if that is lost or reads otherwise now."""
    deal = Deal.parse(game.deal)
    if _read(game.typed_text).dealt == deal.cards:
        return game.typed_text
    lines = [*(deal.cards[row.start : row.stop] for row in ROWS), deal.stock]
    return "\n".join(" ".join(map(str, line)) for line in lines)
