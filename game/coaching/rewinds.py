"""The line that a player reads on going back to the move that decided a game."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from game.coaching import sentences
from game.dealing import solver_pools
from game.engine import story
from game.engine.moves import Command, Removal
from game.engine.position import Position
from game.engine.view import View
from game.models import Game
from game.play import log
from game.rendering import words
from game.solver import coach
from realtime import limits


def explanation(game: Game) -> str:
    """Of the move that the latest rewind took back. Call it from a thread."""
    steps = story.steps(game.first_state(), log.actions(game))
    rewinds = [index for index, step in enumerate(steps) if step.next_action is Command.REWIND]
    if not rewinds:
        return ""
    history = steps[rewinds[-1] + 1].state.history
    return of_losing(steps[: rewinds[-1] + 1], history.redone().now)


def of_losing(steps: Sequence[story.Step], lost: Position) -> str:
    """Of the move that led to that position. It names no card that was face down."""
    leading_there = (c for c in coach.choices(steps) if steps[c.step + 1].state.position is lost)
    choice = next(leading_there, None)
    if choice is None or not isinstance(choice.move, Removal):
        return ""
    limits.SOLVER_JOBS.spend()
    mark = solver_pools.pool.run_from_thread(coach.mark_fatal, choice)
    cards = {"cards": words.names_in(choice.move, View.of(steps[choice.step].state, 0))}
    if mark.grade is coach.Grade.BAD_LUCK:
        return (
            _("Just bad luck: removing the %(cards)s lost it, but no move looked clearly better.")
            % cards
        )
    # The better move isn't named: it was better by the odds, and may lose this very deal.
    reason = sentences.reason(choice.knowledge, choice.move, mark)
    mistake = _("It was a mistake to remove the %(cards)s.") % cards
    return f"{mistake} {reason or _('Another move had a better chance.')}"
