"""What a step's result says."""

from game.models import Game, Outcome
from game.play.session import GameSession
from journey.display import words
from journey.play import games
from journey.play.progress import JourneyProgress
from journey.steps.catalogue import Kind, step_with, steps


def context(game: Game) -> dict[str, object]:
    step, progress = step_with(game.deal), JourneyProgress.of(game.player)
    shown: dict[str, object] = {
        "step": step,
        "following": steps().get(step.number + 1),
        "lesson": words.LESSONS[step.chapter.idea] if step.kind is Kind.PUZZLE else "",
    }
    if game.outcome != Outcome.WON:
        return shown | {
            "has_newer_try": games.running(game.player, step) is not None,
            "may_pass_over": progress.may_pass_over(step.number),
        }
    return shown | {
        "standing": games.standing_of(game, GameSession(game).state),
        "best": progress.stars_at(step.number),
    }
