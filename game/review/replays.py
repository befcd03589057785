"""The page that steps through a game: a review, somebody's replay, or a solution."""

from functools import lru_cache
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from game.dealing import solver_pools
from game.engine import story
from game.engine.moves import SLOT_NAMES, Removal, Turn, parse_action
from game.engine.view import View
from game.models import Game, Solution
from game.play import log
from game.rendering import words
from game.rendering.board import marks
from game.rendering.pages import cards_of
from game.review import sightings
from game.review.timeline import timeline
from game.solver.review import Judgement, Mistake, judge
from players.visitors.visitor import visitor_of
from realtime import limits


class Recording(NamedTuple):
    deal: str
    steps: list[story.Step]
    judgements: list[Judgement]

    def step_asked_for(self, text: str | None, otherwise: int = 0) -> int:
        is_number = text is not None and text.isdecimal() and len(text) < 10
        return min(int(text or 0), len(self.steps) - 1) if is_number else otherwise

    @property
    def last_winnable(self) -> int:
        return max((index for index, each in enumerate(self.judgements) if each.can_win), default=0)

    @property
    def mistakes(self) -> list[int]:
        return [index for index, each in enumerate(self.judgements) if each.mistake]

    @property
    def losing_step(self) -> int:
        """The last move that lost the game, even if it was taken back. Without one, the end."""
        moves = [n for n in self.mistakes if isinstance(self.steps[n].next_action, Removal | Turn)]
        return max(moves, default=self.last_winnable)

    @property
    def was_hopeless(self) -> bool:
        return not self.judgements[0].can_win


class Framing(NamedTuple):
    title: str
    back_url: str
    play_on_url: str = ""
    is_timed: bool = True


def recording_of(game: Game) -> Recording:
    """Of a game that has ended."""
    return _recording_of(game, game.key, game.ended_at)


@lru_cache(maxsize=32)  # Someone who watches asks for each step in turn.
def _recording_of(game: Game, *_unchanging: object) -> Recording:
    steps = story.steps(game.first_state(), log.actions(game))
    limits.SOLVER_JOBS.spend()
    positions = [step.state.position for step in steps]
    return Recording(game.deal, steps, solver_pools.pool.run_from_thread(judge, positions))


def recording_of_solution(solution: Solution) -> Recording:
    moves = [(parse_action(word), 0) for word in solution.line.split()]
    steps = story.steps(Game(deal=solution.deal).first_state(), moves)
    return Recording(solution.deal, steps, [Judgement(True, None)] * len(steps))


def page(
    request: HttpRequest, recording: Recording, framing: Framing, first: int = 0
) -> HttpResponse:
    index = recording.step_asked_for(request.GET.get("step"), first)
    step, judgement = recording.steps[index], recording.judgements[index]
    view, last = View.of(step.state, 0), len(recording.steps) - 1
    mistake, mistakes = judgement.mistake, recording.mistakes
    played = marks(step.next_action) if isinstance(step.next_action, Removal | Turn) else []
    caption = _mistake_text(step, view, mistake) if mistake else _caption(recording, index, view)
    stranded = []
    if mistake and mistake.stranded:
        # Usually still face down, and its name alone would mean little.
        place = step.state.position.pyramid.index(mistake.stranded)
        view = view._replace(in_play=view.in_play | {place: mistake.stranded})
        stranded.append(SLOT_NAMES[place])
    context = {
        "framing": framing,
        "board": cards_of(view),
        "stranded": stranded,
        "step": index,
        "last": last,
        "ms": step.ms,
        "can_win": judgement.can_win,
        "is_won": step.state.position.is_won,
        "caption": caption,
        "wrong": played if mistake else [],
        "advised": marks(mistake.better) if mistake else played,
        "is_mistake": mistake is not None,
        "next_mistake": next(
            (each for each in mistakes if each > index), next(iter(mistakes), None)
        ),
        # Playback waits at a mistake, since that is what the viewer came for.
        "is_playing": "play" in request.GET and index < last and not mistake,
        "timeline": timeline(recording.steps, recording.judgements, index),
    }
    is_swap = getattr(request, "htmx", False)
    if not is_swap and (viewer := visitor_of(request).player):
        sightings.note(viewer, recording.deal)
    template = "game/review_step.html" if is_swap else "game/review.html"
    return TemplateResponse(request, template, context)


def _caption(recording: Recording, index: int, view: View) -> str:
    step, judgement = recording.steps[index], recording.judgements[index]
    if recording.was_hopeless and not index:
        return _("This deal could never be won.")
    if step.next_action is not None:
        return _("Next: %(move)s") % {"move": words.action_text(step.next_action, view)}
    if step.state.position.is_won:
        return _("The pyramid is empty.")
    if judgement.can_win and recording.mistakes:
        return _("It could still be won from here.")
    if judgement.can_win:
        return _("Nothing had gone wrong: it could still be won from here.")
    return _("The game ended here.")


def _mistake_text(step: story.Step, view: View, mistake: Mistake) -> str:
    sentences = [_("This is where it went wrong.")]
    if isinstance(step.next_action, Removal):
        cards = words.names_in(step.next_action, view)
        sentences = [_("Removing the %(cards)s lost the game.") % {"cards": cards}]
    if mistake.stranded:
        card = words.card_name(mistake.stranded)
        sentences.append(_("It left the %(card)s without a partner.") % {"card": card})
    sentences.append(_("Better: %(move)s") % {"move": words.action_text(mistake.better, view)})
    return " ".join(sentences)
