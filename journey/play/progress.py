"""How far a player has come, and their best at each step."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from journey.models import StepResult
from journey.steps.chapters import LAST_STEP
from players.models import Player
from storage.transactions import write


class JourneyProgress(NamedTuple):
    stars: Mapping[int, int]  # By step. One that was passed over has 0.

    @classmethod
    def of(cls, player: Player | None) -> Self:
        return cls(dict(player.step_results.values_list("step", "stars")) if player else {})

    @property
    def frontier(self) -> int:
        """The first step that is neither won nor passed over. It may lie beyond the last."""
        return max(self.stars, default=0) + 1

    @property
    def current(self) -> int:
        """At the end of the journey, the first step that has the fewest stars."""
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
