"""A player's tries at a step. Each is a game, and one at most is running."""

from django.db.models import QuerySet

from game.engine.moves import Command
from game.engine.state import GameState
from game.live.tabs import tell_open_boards
from game.models import Game
from game.play import log
from game.play.session import GameSession
from journey.steps.catalogue import Step, step_with
from journey.steps.goals import GoalStatus
from players.models import Player
from storage.clock import now_ms
from storage.transactions import write

MODE = "step"
CONTINUED_MODE = "step-continued"  # Played on from a review, which is as good as a hint.
MODES = (MODE, CONTINUED_MODE)
# At a log-in, for one that had come further. It is neither running nor given up.
SET_ASIDE_MODE = "step-set-aside"


def running(player: Player | None, step: Step) -> Game | None:
    return unfinished(player).filter(deal=step.deal).first() if player else None


def unfinished(player: Player) -> QuerySet[Game]:
    return player.games.filter(mode__in=MODES, outcome="")


def standing_of(game: Game, state: GameState) -> GoalStatus:
    return GoalStatus.of(step_with(game.deal).goal, state, had_help=game.mode != MODE)


def running_or_new(player: Player, step: Step) -> Game:
    with write(player):
        return running(player, step) or begin(player, step)


def begin(player: Player, step: Step, mode: str = MODE) -> Game:
    """In place of the running one."""
    with write(player):
        if earlier := running(player, step):
            GameSession(earlier).end(Command.GIVE_UP, now_ms())
            tell_open_boards(earlier)
        fields = {"mode": mode, "deal": step.deal, "opening": step.opening, **step.way._asdict()}
        return player.games.create(**fields)


def try_again(player: Player, step: Step, replacing: str | None) -> None:
    """A page names the game that it shows, so that an old tab can't throw a newer one away."""
    with write(player):
        game = running(player, step)
        is_untouched = game and game.mode == MODE and not log.has_rows(game)
        if game and replacing in (None, game.key) and not is_untouched:
            begin(player, step)
