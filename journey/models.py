from django.db import models

from players.models import Player


class StepResult(models.Model):
    """A player's best at one step. It opens the next, and has no stars if it was passed over."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="step_results", db_index=False)
    step = models.SmallIntegerField()
    stars = models.SmallIntegerField(default=0, db_default=0)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_step_result", fields=["player", "step"])]
