"""The journey's steps as game modes."""

from collections.abc import Mapping
from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from game.engine.state import GameState
from game.engine.view import View
from game.models import Game, Outcome
from game.play import log
from game.play.modes import Display, GameInTheWay, Mode, Panel
from game.play.session import GameSession
from journey.display import board, results
from journey.play import games
from journey.play.progress import JourneyProgress, keep_best
from journey.steps.catalogue import step_named, step_with
from players.visitors import Visitor
from realtime.pushes import Regions


class StepDisplay(Display):
    result_template = "journey/result.html"
    menu_template = "journey/menu.html"
    stuck_template = "journey/stuck.html"

    def page(self, request: HttpRequest, game: Game) -> HttpResponse:
        step = step_with(game.deal)
        if not game.outcome:
            return redirect("step", step.number)
        return board.page(request, step, JourneyProgress.of(game.player), game)

    def panel(self, game: Game) -> Panel:
        return Panel(partial(results.context, game))

    def regions(self, game: Game, state: GameState, language: str) -> Regions:
        return board.regions(step_with(game.deal), state, games.standing_of(game, state), language)


class StepMode(Mode):
    name = games.MODE
    display = StepDisplay()
    has_warnings = False  # A warning leaves no trace, so it would be a free hint.
    page_moves_on = True

    def open(self, visitor: Visitor, query: Mapping[str, str]) -> Game | None:
        step = step_named(query.get("step", ""))
        if step is None or not JourneyProgress.of(visitor.player).has_opened(step.number):
            return None
        return games.running_or_new(visitor.stored_player(), step)

    def record_ending(self, game: Game, view: View) -> None:
        if game.outcome == Outcome.WON:
            stars = games.standing_of(game, GameSession(game).state).stars
            keep_best(game.player_id, {step_with(game.deal).number: stars})

    def continuation(self, game: Game) -> Game:
        newer = games.running(game.player, step_with(game.deal))
        if newer and newer.mode == games.MODE and log.has_rows(newer):
            raise GameInTheWay(newer)
        return games.begin(game.player, step_with(game.deal), games.CONTINUED_MODE)


class ContinuedStep(StepMode):
    name = games.CONTINUED_MODE

    def open(self, visitor: Visitor, query: Mapping[str, str]) -> None:
        """Refuses: it begins from a review."""


class SetAsideStep(ContinuedStep):
    """A board that was open at the log-in can still be played to its end."""

    name = games.SET_ASIDE_MODE
