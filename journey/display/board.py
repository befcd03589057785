"""A step's page, and what it adds to the board: its goal, and a puzzle's remaining cards."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language

from game.engine.cards import PACK, Card
from game.engine.pyramid import open_places
from game.engine.state import GameState
from game.engine.view import View
from game.models import Game
from game.rendering.pages import board_of, undealt_board
from journey.play import games
from journey.play.progress import JourneyProgress
from journey.steps.catalogue import Kind, Step
from journey.steps.goals import GoalStatus
from realtime.pushes import Regions, fragment


def page(
    request: HttpRequest, step: Step, progress: JourneyProgress, game: Game | None
) -> HttpResponse:
    context = {
        "step": step,
        "game": game,
        "board": board_of(game) if game else _undealt(step),
        "may_pass_over": progress.may_pass_over(step.number),
    }
    return render(request, "journey/step.html", context)


def _undealt(step: Step) -> dict[str, object]:
    state = step.first_state()
    start = state.start
    view = View(
        left=start.left, stock_count=len(start.stock), waste_count=len(start.waste), way=step.way
    )
    own = regions(step, state, GoalStatus.of(step.goal, state), get_language())
    return undealt_board(games.MODE, view, own, step=step.number)


def regions(step: Step, state: GameState, standing: GoalStatus, language: str | None) -> Regions:
    drawn = {"goal": fragment("journey/goal.html", language, standing=standing)}
    if not state.has_ended:
        brief = {
            "kind": step.kind,
            "goal": step.goal,
            "stars": standing.stars,
            "is_at_a_trap": step.kind is Kind.PUZZLE and state.position.left == state.start.left,
        }
        drawn["remark"] = fragment("journey/brief.html", language, **brief)
    if step.kind is Kind.PUZZLE:
        spares, face_down = _remaining_cards(state)
        drawn["clues"] = fragment(
            "journey/clues.html", language, spares=spares, face_down=face_down
        )
    return drawn


def _remaining_cards(state: GameState) -> tuple[tuple[Card, ...], tuple[int, ...] | None]:
    """The spare cards, and the values that counting leaves for the cards that lie face down."""
    position = state.position
    spares = tuple(sorted(state.seen.intersection(position.waste + position.stock)))
    if state.way.is_open:
        return spares, None
    opened = (position.pyramid[place] for place in open_places(position.left))
    rest = set(PACK).difference(spares, opened, position.discard)
    return spares, tuple(sorted(card.value for card in rest))
