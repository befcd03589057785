"""The page that steps through a game: a review, somebody's replay, or a solution."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from math import ceil
from typing import NamedTuple

from django.http import HttpRequest
from django.template.response import TemplateResponse

from game.engine.moves import SLOT_NAMES
from game.engine.story import Step
from game.engine.view import View
from game.models import Sighting
from game.rendering.board import cards_of
from game.review.captions import caption
from game.review.recordings import Recording
from game.solver.coach import Grade
from players.visitors import visitor_of

BAR_HEIGHT = 30
MOST_BARS = 200


def _timeline(recording: Recording) -> dict[str, object]:
    """SVG paths that show where the game could be won, and where the time went.

    Step n is at x = n, and the bar between two steps is the time that the move between them took.
    """
    steps, judgements = recording.steps, recording.judgements
    lost, x = [], 0
    for can_win, run in groupby(each.can_win for each in judgements[1:] or judgements):
        length = len(list(run))
        if not can_win:
            lost.append(f"M{x} 32h{length}v8h-{length}z")
        x += length
    return {
        "width": max(len(steps) - 1, 1),
        "bars": _bars(steps),
        "lost": "".join(lost),
        "mistakes": "".join(f"M{x} 2V40" for x in recording.mistakes),
        "grades": {each: "".join(f"M{x} 4v.01" for x in recording.graded(each)) for each in Grade},
    }


def _bars(steps: Sequence[Step]) -> str:
    thinks = [later.ms - earlier.ms for earlier, later in pairwise(steps)]
    width = ceil(len(thinks) / MOST_BARS) or 1
    bars = {x: sum(thinks[x : x + width]) for x in range(0, len(thinks), width)}
    longest = max(bars.values(), default=0)
    return "".join(
        f"M{x} {BAR_HEIGHT}v-{BAR_HEIGHT * ms / longest:.1f}h{width * 0.8:g}V{BAR_HEIGHT}z"
        for x, ms in bars.items()
        if ms > 0
    )


class Framing(NamedTuple):
    title: str
    back_url: str
    play_on_url: str = ""
    is_timed: bool = True
    shows_clock: bool = True
    is_own: bool = False
    is_coached: bool = False  # Only one's own review can be.


def page(
    request: HttpRequest, recording: Recording, framing: Framing, first: int = 0
) -> TemplateResponse:
    index = recording.step_asked_for(request.GET.get("step"), first)
    step, last, stops = recording.steps[index], len(recording.steps) - 1, recording.stops
    view = View.of(step.state, 0)
    said, stranded = caption(recording, index, view), []
    if said.stranded:
        # Usually still face down, and its name alone would mean little.
        place = step.state.position.pyramid.index(said.stranded)
        view = view._replace(in_play=view.in_play | {place: said.stranded})
        stranded.append(SLOT_NAMES[place])
    next_stop = next((each for each in stops if each > index), next(iter(stops), None))
    context = {
        "framing": framing,
        "is_too_hard": recording.is_too_hard,
        "is_solution": recording.is_solution,
        "board": cards_of(view),
        "stranded": stranded,
        "step": index,
        "last": last,
        "ms": step.ms,
        "can_win": recording.judgements[index].can_win,
        "is_won": step.state.position.is_won,
        "caption": said,
        "wrong": said.wrong,
        "advised": said.advised,
        "is_mistake": index in stops,
        "next_mistake": next_stop,
        "next_is_bad_luck": next_stop in recording.graded(Grade.BAD_LUCK),
        # Playback waits at a mistake, since that is what the viewer came for.
        "is_playing": "play" in request.GET and index < last and index not in stops,
        "timeline": _timeline(recording),
    }
    is_swap = getattr(request, "htmx", False)
    if request.method == "GET" and not is_swap and (viewer := visitor_of(request).player):
        Sighting.note(viewer, recording.deal, rules=step.state.position.rules)
    template = "game/review_step.html" if is_swap else "game/review.html"
    return TemplateResponse(request, template, context)
