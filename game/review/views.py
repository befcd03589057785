"""What can be done with a game once it has ended, and with a deal that was typed in."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from game import coaching, free_play
from game.dealing import solutions
from game.engine.rules import Rules
from game.engine.story import line_to
from game.models import Game, Solution
from game.play import log
from game.play.modes import MODES, GameInTheWay
from game.review import recordings, replays
from game.views import own_game
from players.stale_forms import NOTHING, about
from players.visitors import visitor_of
from realtime.limits import OverLimit
from storage.transactions import write


@require_safe
def review(request: HttpRequest, key: str) -> HttpResponse:
    game = _ended_game(request, key)
    coached = skill_context(game)
    marks = coaching.marks_of(coached["assessment"])
    recording = recordings.recording_of(game)._replace(marks=marks)
    framing = replays.Framing(
        _("Analysis"),
        back_url=game.get_absolute_url(),
        play_on_url="" if recording.was_hopeless else reverse("play_on", args=[key]),
        shows_clock=not game.is_relaxed,
        is_own=True,
        is_coached=game.rules.has_odds,
    )
    # Par is for a whole deal. If it isn't stored, the page's socket asks for it.
    has_par = not (game.opening or recording.was_hopeless)
    solution = solutions.stored(game.deal, game.rules) if has_par else None
    own = coached | {"solution": solution}
    response = replays.page(request, recording, framing, recording.most_instructive)
    if not getattr(request, "htmx", False):
        display = MODES[game.mode].display
        response.template_name = display.analysis_template
        own |= par_context(game, solution) | display.analysis(game)
        own |= {"has_par": has_par, "hints": len(recording.steps[-1].state.hinted)}
    response.context_data = own | (response.context_data or {})
    return response


@require_safe
def skill(request: HttpRequest, key: str) -> HttpResponse:
    if not (game := _ended_game(request, key)).rules.has_odds:
        raise Http404
    return render(request, "game/skill.html", skill_context(game))


def par_context(game: Game, solution: Solution | None) -> dict[str, Any]:
    return {
        "game": game,
        "solution": solution,
        "over": game.moves - solution.par if solution and solution.par else None,
        "may_watch": may_see_solution(game),
    }


def skill_context(game: Game) -> dict[str, Any]:
    """Asks for the assessment, if it isn't stored and the coach knows the rules."""
    try:
        assessment = coaching.request_assessment(game) if game.rules.has_odds else None
        return {"assessment": assessment, "refusal": ""}
    except OverLimit as error:
        return {"assessment": None, "refusal": error.text}


@require_POST
@about(NOTHING)
def play_on(request: HttpRequest, key: str) -> HttpResponse:
    game = _ended_game(request, key)
    recording = recordings.recording_of(game)
    step = recording.step_asked_for(request.POST.get("step"), recording.last_winnable)
    state = recording.steps[step].state
    if state.position.is_won:
        return redirect("review", key)
    mistake = ""
    if "step" not in request.POST and step in recording.mistakes:  # It has not been explained.
        with suppress(OverLimit):
            lost = recording.steps[step + 1].state.position
            mistake = coaching.explain_loss(game, recording.steps, lost)
    try:
        with write():
            continuation = MODES[game.mode].continuation(game) or free_play.continuation(game)
            log.begin_with(continuation, line_to(state))
    except GameInTheWay as newer:
        messages.info(
            request, _("You have a newer game of this deal. Finish it or give it up first.")
        )
        return redirect(newer.game)
    messages.info(request, mistake)  # Django drops an empty message.
    return redirect(continuation)


def solution_of(deal: str, rules: Rules, player_id: int | None) -> tuple[Solution | None, str]:
    """Asks for the solution if it isn't stored. Also returns the reason for any refusal."""
    try:
        return solutions.request(deal, rules, player_id), ""
    except OverLimit as error:
        return None, error.text


def solution_page(request: HttpRequest, deal: str, back_url: str, rules: Rules) -> TemplateResponse:
    player = visitor_of(request).player
    found = solutions.request(deal, rules, player.pk if player else None)
    if found is None or not found.line:
        context = {"is_waiting": not found, "is_too_hard": found and found.is_too_hard}
        return TemplateResponse(request, "game/no_solution.html", context | {"back_url": back_url})
    title = _("The shortest win: %(moves)d moves") if found.par else _("A win in %(moves)d moves")
    framing = replays.Framing(title % {"moves": len(found.line.split())}, back_url, is_timed=False)
    return replays.page(request, recordings.recording_of_solution(found), framing)


def may_review(game: Game) -> bool:
    mode = MODES[game.mode]
    return (
        bool(game.outcome) and mode.has_review and (not mode.review_waits or mode.may_reveal(game))
    )


def may_see_solution(game: Game) -> bool:
    return may_review(game) and MODES[game.mode].may_reveal(game)


def _ended_game(request: HttpRequest, key: str) -> Game:
    if not may_review(game := own_game(request, key)):
        raise Http404
    return game
