"""What can be done with a game once it has ended, and with a deal that was typed in."""

from contextlib import suppress

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh, trigger_client_event

from game.coaching import assessments, rewinds
from game.dealing import solutions
from game.engine.story import line_to
from game.models import Assessment, Game, Outcome
from game.play import log
from game.play.modes import MODES, GameInTheWay
from game.review import recordings, replays
from game.unranked import free_play
from game.views import own_game
from players.visitors.visitor import visitor_of
from realtime.limits import OverLimit
from storage.transactions import write


@require_safe
def review(request: HttpRequest, key: str) -> HttpResponse:
    game = _ended_game(request, key)
    assessment, _refusal = _assessment_of(game)
    recording = recordings.recording_of(game)._replace(marks=assessments.marks_of(assessment))
    framing = replays.Framing(
        _("Where did it go wrong?") if recording.mistakes else _("Your game, move by move"),
        back_url=game.get_absolute_url(),
        play_on_url="" if recording.was_hopeless else reverse("play_on", args=[key]),
        shows_clock=not game.is_relaxed,
        skill_url=reverse("skill", args=[key]),
        assessment=assessment,
    )
    return replays.page(request, recording, framing, recording.most_instructive)


@require_safe
def skill(request: HttpRequest, key: str) -> HttpResponse:
    """A fragment, which a result or a review asks for until it is ready."""
    game = _ended_game(request, key)
    assessment, refusal = _assessment_of(game)
    context = {"game": game, "assessment": assessment, "refusal": refusal}
    response = render(request, "game/skill.html", context)
    if assessment is None:
        return response
    line = render_to_string("game/skill_line.html", context).strip()
    return trigger_client_event(response, "assessed", {"line": line})


@require_POST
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
            mistake = rewinds.of_losing(game, recording.steps, lost)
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


@require_safe
def par(request: HttpRequest, key: str) -> HttpResponse:
    """A fragment, which the result asks for until it is ready."""
    game = _ended_game(request, key)
    try:
        solution, refusal = solutions.request(game.deal, game.player_id), ""
    except OverLimit as error:
        solution, refusal = None, error.text
    context = {
        "game": game,
        "solution": solution,
        "refusal": refusal,
        "over": game.moves - solution.par if solution and solution.par else None,
        "may_watch": MODES[game.mode].may_reveal(game),
    }
    return render(request, "game/par.html", context)


@require_safe
def solution(request: HttpRequest, key: str) -> HttpResponse:
    game = _ended_game(request, key)
    if not MODES[game.mode].may_reveal(game):
        raise Http404
    back_url = reverse("own_deal") if game.outcome == Outcome.SOLVED else game.get_absolute_url()
    return solution_page(request, game.deal, back_url)


def solution_page(request: HttpRequest, deal: str, back_url: str) -> HttpResponse:
    player = visitor_of(request).player
    try:
        found = solutions.request(deal, player.pk if player else None)
    except OverLimit:
        if "waiting" not in request.GET:
            raise
        found = None
    if "waiting" in request.GET:
        return HttpResponseClientRefresh() if found else HttpResponse(status=204)
    if found is None or not found.line:
        return TemplateResponse(
            request, "game/no_solution.html", {"is_waiting": not found, "back_url": back_url}
        )
    title = _("The shortest win: %(moves)d moves") if found.par else _("A win in %(moves)d moves")
    framing = replays.Framing(title % {"moves": len(found.line.split())}, back_url, is_timed=False)
    return replays.page(request, recordings.recording_of_solution(found), framing)


def _assessment_of(game: Game) -> tuple[Assessment | None, str]:
    """With the reason, if it could not even be asked for."""
    try:
        return assessments.request(game), ""
    except OverLimit as error:
        return None, error.text


def _ended_game(request: HttpRequest, key: str) -> Game:
    game = own_game(request, key)
    mode = MODES[game.mode]
    if not game.outcome or not mode.has_review or (mode.review_waits and not mode.may_reveal(game)):
        raise Http404
    return game
