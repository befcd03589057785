"""A player's best at each step, and their tries. A try is a game; one at most runs at a step."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from django.db.models import QuerySet

from game.engine.moves import Command
from game.engine.state import GameState
from game.live.consumer import tell_open_boards
from game.models import Game
from game.play import log
from game.play.session import GameSession
from journey.models import StepResult
from journey.steps import LAST_STEP, GoalStatus, Step, step_with
from players.models import Player
from storage import sql
from storage.clock import now_ms
from storage.transactions import write


class JourneyProgress(NamedTuple):
    stars: Mapping[int, int]  # By step. One that was passed over has 0.

    @classmethod
    def of(cls, player: Player | None) -> Self:
        statement = "SELECT step, stars FROM journey_stepresult WHERE player_id = %s"
        return cls(dict(sql.fetch(statement, player.pk)) if player else {})

    @property
    def frontier(self) -> int:
        """The first step that is neither won nor passed over. It may lie beyond the last."""
        return max(self.stars, default=0) + 1

    @property
    def current(self) -> int:
        """The step to play next. At the journey's end, the first that has the fewest stars."""
        if self.frontier <= LAST_STEP:
            return self.frontier
        return min(range(1, LAST_STEP + 1), key=self.stars_at)

    @property
    def total(self) -> int:
        return sum(self.stars.values())

    @property
    def steps_won(self) -> int:
        return sum(map(bool, self.stars.values()))

    def stars_at(self, step: int) -> int:
        return self.stars.get(step, 0)

    def has_opened(self, step: int) -> bool:
        return step <= self.frontier

    def may_pass_over(self, step: int) -> bool:
        return step == self.frontier < LAST_STEP


def keep_best(player_id: int, stars: Mapping[int, int]) -> None:
    """Stores the stars, given by step, that beat the player's best."""
    with write(Player(pk=player_id)):
        results = StepResult.objects.filter(player=player_id, step__in=stars)
        best = dict(results.values_list("step", "stars"))
        better = [
            StepResult(player_id=player_id, step=step, stars=count)
            for step, count in stars.items()
            if count > best.get(step, -1)
        ]
        StepResult.objects.bulk_create(
            better, update_conflicts=True, update_fields=["stars"], unique_fields=["player", "step"]
        )


MODE = "step"
CONTINUED_MODE = "step-continued"  # Played on from a review, which is as good as a hint.
MODES = (MODE, CONTINUED_MODE)
# Set aside at a log-in, for a try that had come further. It is neither running nor given up.
SET_ASIDE_MODE = "step-set-aside"


def running(player: Player | None, step: Step) -> Game | None:
    return unfinished(player).filter(deal=step.deal).first() if player else None


def unfinished(player: Player) -> QuerySet[Game]:
    return player.games.filter(mode__in=MODES, outcome="")


def goal_status(game: Game, state: GameState) -> GoalStatus:
    return GoalStatus.of(step_with(game.deal).goal, state, had_help=game.mode != MODE)


def begin(player: Player, step: Step, mode: str = MODE) -> Game:
    """Begins a try, and gives up the running one."""
    with write(player):
        if earlier := running(player, step):
            GameSession(earlier).end(Command.GIVE_UP, now_ms())
            tell_open_boards(earlier)
        fields = {"mode": mode, "deal": step.deal, "opening": step.opening, **step.way._asdict()}
        return player.games.create(**fields)


def try_again(player: Player, step: Step, replacing: str | None) -> None:
    """Begins anew. A page names its game, so that an old tab can't throw a newer try away.

    A game that is played on from a review is no try, and always gives way.
    """
    with write(player):
        game = running(player, step)
        if game and (game.mode != MODE or (replacing in (None, game.key) and log.has_rows(game))):
            begin(player, step)
