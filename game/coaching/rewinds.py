"""The line that a player reads on going back to the move that decided a game.

Both functions wait for the solver, so call them from a thread.
"""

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
from game.solver.coach import Grade, mark_fatal
from game.solver.knowledge import Knowledge
from game.solver.mistakes import why
from realtime import limits


def explanation(game: Game) -> str:
    """Of the move that the latest rewind took back."""
    steps = story.steps(game.first_state(), log.actions(game))
    rewinds = [index for index, step in enumerate(steps) if step.next_action is Command.REWIND]
    if not rewinds:
        return ""
    return of_losing(game, steps, steps[rewinds[-1] + 1].state.history.redone().now)


def of_losing(game: Game, steps: Sequence[story.Step], lost: Position) -> str:
    """Of the move that first led to that position. It names no card that was face down."""
    index = next(index for index, step in enumerate(steps) if step.state.position is lost) - 1
    state, _ms, move = steps[index]
    actions = log.actions(game)  # Empty if the game has been deleted since the steps were read.
    if not (actions and isinstance(move, Removal)):
        return ""
    limits.SOLVER_JOBS.spend()
    mark = solver_pools.pool.run_from_thread(mark_fatal, game.first_state(), actions, index)
    cards = {"cards": words.names_in(move, View.of(state, 0))}
    if mark.grade is Grade.BAD_LUCK:
        text = _(
            "Just bad luck: removing the %(cards)s lost it, but no move looked clearly better."
        )
        return text % cards
    # The better move isn't named: it was better by the odds, and may lose this very deal.
    found = why(Knowledge.of(state), move, mark)
    reason = sentences.reason(found) if found else _("Another move had a better chance.")
    return _("It was a mistake to remove the %(cards)s.") % cards + f" {reason}"
