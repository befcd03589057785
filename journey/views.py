"""The map, a step's page, and trying a step again or passing it over."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from game.leaving import leaves_page
from game.play import log
from journey import modes, play
from journey.play import JourneyProgress, keep_best
from journey.steps import (
    CHAPTERS,
    LAST_STEP,
    MOST_STARS,
    STEPS_PER_CHAPTER,
    Chapter,
    Step,
    step_named,
    steps,
)
from journey.templatetags.journey import goal_text
from players.stale_forms import ITS_ADDRESS, about
from players.visitors import visitor_of


def _stretch(chapter: Chapter, progress: JourneyProgress) -> dict[str, object]:
    stops = [_stop(number, progress) for number in chapter.steps]
    return {"chapter": chapter, "stops": stops, "stars": sum(map(progress.stars_at, chapter.steps))}


def _stop(number: int, progress: JourneyProgress) -> dict[str, object]:
    stars = progress.stars_at(number)
    if number < progress.frontier:
        state = "won" if stars else "passed-over"
    else:
        state = "open" if progress.has_opened(number) else "closed"
    return {"step": steps()[number], "stars": stars, "state": state}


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
    current = progress.current
    context = {
        "stretches": [_stretch(chapter, progress) for chapter in CHAPTERS],
        "current": steps()[current],
        "may_pass_over": progress.may_pass_over(current),
        "has_arrived": progress.frontier > LAST_STEP,
        "stars": progress.total,
        "most_stars": MOST_STARS * LAST_STEP,
        "most_in_a_chapter": MOST_STARS * STEPS_PER_CHAPTER,
        "last": LAST_STEP,
    }
    return render(request, "journey/map.html", context)


@require_safe
@_at_an_open_step
def step_page(request: HttpRequest, step: Step, progress: JourneyProgress) -> HttpResponse:
    return modes.board_page(request, step, progress, play.running(visitor_of(request).player, step))


@require_POST
@leaves_page
@_at_an_open_step
@about(ITS_ADDRESS)
def try_again(request: HttpRequest, step: Step, progress: JourneyProgress) -> HttpResponse:
    if player := visitor_of(request).player:
        play.try_again(player, step, request.POST.get("game"))
        if (kept := play.running(player, step)) and log.has_rows(kept):
            messages.info(request, _("You have a newer try at this step, so nothing changed."))
    return redirect("step", step.number)


@require_POST
@leaves_page
@_at_an_open_step
@about(ITS_ADDRESS)
def pass_over(request: HttpRequest, step: Step, progress: JourneyProgress) -> HttpResponse:
    if progress.may_pass_over(step.number):
        keep_best(visitor_of(request).stored_player().pk, {step.number: 0})
        # The receipt lies over the next step's goal, so it states that too.
        text = _("You skipped step %(step)d. The next goal: %(goal)s, with no hint.")
        goal = goal_text(steps()[step.number + 1].goal)
        messages.success(request, text % {"step": step.number, "goal": goal})
    elif step.number < progress.frontier:
        text = _("You were past step %(step)d already, so nothing changed.")
        messages.info(request, text % {"step": step.number})
    return redirect("step", min(step.number + 1, LAST_STEP))
