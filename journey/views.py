from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from game.views import deals_unasked
from journey.display import board, river, words
from journey.play import games
from journey.play.progress import JourneyProgress, keep_best
from journey.steps.catalogue import Step, step_named, steps
from journey.steps.chapters import LAST_STEP
from players.visitors import visitor_of


def _at_an_open_step(
    view: Callable[[HttpRequest, Step, JourneyProgress], HttpResponse],
) -> Callable[..., HttpResponse]:
    @wraps(view)
    def checked(request: HttpRequest, number: str) -> HttpResponse:
        step, progress = step_named(number), JourneyProgress.of(visitor_of(request).player)
        if step and progress.has_opened(step.number):
            return view(request, step, progress)
        context = {"step": step, "current": progress.current, "last": LAST_STEP}
        return render(request, "journey/not_open.html", context, status=403 if step else 404)

    return checked


@require_safe
def journey(request: HttpRequest) -> HttpResponse:
    progress = JourneyProgress.of(visitor_of(request).player)
    return render(request, "journey/map.html", river.context(progress))


@deals_unasked
@require_safe
@_at_an_open_step
def step_page(request: HttpRequest, step: Step, progress: JourneyProgress) -> HttpResponse:
    return board.page(request, step, progress, games.running(visitor_of(request).player, step))


@require_POST
@_at_an_open_step
def try_again(request: HttpRequest, step: Step, progress: JourneyProgress) -> HttpResponse:
    if player := visitor_of(request).player:
        games.try_again(player, step, request.POST.get("game"))
    return redirect("step", step.number)


@require_POST
@_at_an_open_step
def pass_over(request: HttpRequest, step: Step, progress: JourneyProgress) -> HttpResponse:
    if progress.may_pass_over(step.number):
        keep_best(visitor_of(request).stored_player().pk, {step.number: 0})
        # The receipt lies over the next step's goal, so it states that too.
        text = _("You skipped step %(step)d. The next goal: %(goal)s, with no hint.")
        goal = words.goal_text(steps()[step.number + 1].goal)
        messages.success(request, text % {"step": step.number, "goal": goal})
    return redirect("step", min(step.number + 1, LAST_STEP))
