"""The page that steps through a game: a review, somebody's replay, or a solution."""

from typing import NamedTuple

from django.http import HttpRequest
from django.template.response import TemplateResponse

from game.engine.moves import SLOT_NAMES
from game.engine.view import View
from game.models import Assessment
from game.rendering.pages import cards_of
from game.review import sightings
from game.review.captions import caption
from game.review.recordings import Recording
from game.review.timeline import timeline
from game.solver.coach import Grade
from players.visitors import visitor_of


class Framing(NamedTuple):
    title: str
    back_url: str
    play_on_url: str = ""
    is_timed: bool = True
    shows_clock: bool = True
    skill_socket: str = ""  # Only in one's own review, which waits there for its assessment.
    assessment: Assessment | None = None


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
        "timeline": timeline(recording, index),
    }
    is_swap = getattr(request, "htmx", False)
    if not is_swap and (viewer := visitor_of(request).player):
        sightings.note(viewer, recording.deal)
    template = "game/review_step.html" if is_swap else "game/review.html"
    return TemplateResponse(request, template, context)
