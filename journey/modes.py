"""The journey's steps as game modes, with the page, goal, clues and result that they show."""

from collections.abc import Mapping
from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language

from game.engine.cards import PACK, Card
from game.engine.pyramid import open_places
from game.engine.state import GameState
from game.engine.view import View
from game.models import Game, Outcome
from game.play import log
from game.play.modes import Display, GameInTheWay, Mode, Panel
from game.play.session import GameSession
from game.rendering.board import board_of, undealt_board
from journey import play
from journey.play import JourneyProgress, keep_best
from journey.steps import LAST_STEP, GoalStatus, Kind, Step, step_named, step_with, steps
from journey.templatetags.journey import LESSONS
from players.visitors import Visitor
from realtime.live import Regions, fragment
from storage.transactions import write


def board_page(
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
    own = _regions(step, state, GoalStatus.of(step.goal, state), get_language())
    return undealt_board(play.MODE, view, own, step=step.number)


def _regions(step: Step, state: GameState, standing: GoalStatus, language: str | None) -> Regions:
    drawn = {"goal": fragment("journey/goal.html", language, standing=standing)}
    if not state.has_ended:
        brief = {
            "number": step.number,
            "kind": step.kind,
            "goal": step.goal,
            "stars": standing.stars,
            "can_be_regained": standing.can_be_regained,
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


def _result_context(game: Game) -> dict[str, object]:
    step, progress = step_with(game.deal), JourneyProgress.of(game.player)
    shown: dict[str, object] = {
        "step": step,
        "following": steps().get(progress.frontier),  # The player's place, also after an old step.
        "is_next": progress.frontier == step.number + 1,
        "is_last": step.number == LAST_STEP,
        "lesson": LESSONS[step.chapter.idea] if step.kind is Kind.PUZZLE else "",
    }
    if game.outcome != Outcome.WON:
        newer = play.running(game.player, step)
        return shown | {
            "has_newer_game": newer is not None,
            "has_newer_try": newer and newer.mode == play.MODE,
            "may_pass_over": progress.may_pass_over(step.number),
        }
    return shown | {
        "standing": play.goal_status(game, GameSession(game).state),
        "best": progress.stars_at(step.number),
    }


class StepDisplay(Display):
    result_template = "journey/result.html"
    menu_template = "journey/menu.html"
    stuck_template = "journey/stuck.html"

    def menu(self, game: Game) -> dict[str, object]:
        return {"key": game.key}

    def page(self, request: HttpRequest, game: Game) -> HttpResponse:
        step = step_with(game.deal)
        if not game.outcome:
            return redirect("step", step.number)
        return board_page(request, step, JourneyProgress.of(game.player), game)

    def panel(self, game: Game) -> Panel:
        return Panel(partial(_result_context, game))

    def regions(self, game: Game, state: GameState, language: str) -> Regions:
        return _regions(step_with(game.deal), state, play.goal_status(game, state), language)


class StepMode(Mode):
    name = play.MODE
    display = StepDisplay()
    has_warnings = False  # A warning leaves no trace, so it would be a free hint.
    page_moves_on = True

    def open(self, visitor: Visitor, query: Mapping[str, str]) -> Game | None:
        step = step_named(query.get("step", ""))
        if step is None or not JourneyProgress.of(visitor.player).has_opened(step.number):
            return None
        with write(player := visitor.stored_player()):
            return play.running(player, step) or play.begin(player, step)

    def record_ending(self, game: Game, view: View) -> None:
        if game.outcome == Outcome.WON:
            stars = play.goal_status(game, GameSession(game).state).stars
            keep_best(game.player_id, {step_with(game.deal).number: stars})

    def continuation(self, game: Game) -> Game:
        newer = play.running(game.player, step_with(game.deal))
        if newer and newer.mode == play.MODE and log.has_rows(newer):
            raise GameInTheWay(newer)
        return play.begin(game.player, step_with(game.deal), play.CONTINUED_MODE)


class ContinuedStep(StepMode):
    name = play.CONTINUED_MODE

    def open(self, visitor: Visitor, query: Mapping[str, str]) -> None:
        """Refuses the socket: such a game begins only from a review."""


class SetAsideStep(ContinuedStep):
    """A board that was open at the log-in can still be played to its end."""

    name = play.SET_ASIDE_MODE
