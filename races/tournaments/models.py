"""What a tournament adds to its room, and the part of it that outlasts the room."""

from datetime import timedelta
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from game.models import new_key
from players.models import Player
from players.names import LONGEST_NAME

MOST_ENTRANTS = 100
MOST_ROUNDS = 10
LONGEST_TITLE = 40
# After this long without a host, a player may start the first round.
HOST_IS_MISSED = timedelta(minutes=5)
CANCELLED = models.Q(finished_at__isnull=False, rounds_begun=0)
PLAYED_OUT = models.Q(finished_at__isnull=False, rounds_begun__gt=0)
_IN_CALENDAR = ("name", "starts_at", "round_count", "minutes")


class Tournament(models.Model):
    """It changes only under its room's lock."""

    key = models.CharField(max_length=20, unique=True, default=new_key)
    room = models.OneToOneField("races.Room", models.SET_NULL, null=True, related_name="tournament")
    name = models.CharField(max_length=LONGEST_TITLE, blank=True)
    hosts = models.ManyToManyField(Player, related_name="hosted_tournaments")
    host_seen_at = models.DateTimeField(default=timezone.now)
    round_count = models.SmallIntegerField(default=3)
    minutes = models.SmallIntegerField(default=5)  # For each round.
    is_locked = models.BooleanField(default=False)
    starts_at = models.DateTimeField(null=True)  # As announced, and then as it happened.
    former_start = models.DateTimeField(null=True)  # For cancelling it in calendars.
    next_round_at = models.DateTimeField(null=True)
    rounds_begun = models.SmallIntegerField(default=0)
    rounds_counted = models.SmallIntegerField(default=0)
    finished_at = models.DateTimeField(null=True)
    # A calendar updates its event only from a file with a higher one.
    revision = models.IntegerField(default=0, db_default=0)

    class Meta:
        indexes = [
            models.Index(
                name="open_tournaments",
                fields=["next_round_at"],
                condition=models.Q(finished_at=None),
            )
        ]

    def save(self, *args: Any, **options: Any) -> None:
        event = {field: getattr(self, field) for field in _IN_CALENDAR}
        if self.pk and not Tournament.objects.filter(pk=self.pk, **event).exists():
            self.revision += 1
        super().save(*args, **options)

    def get_absolute_url(self) -> str:
        return reverse("tournament_result", args=[self.key])

    @property
    def title(self) -> str:
        return self.name or gettext("Tournament")

    @property
    def is_cancelled(self) -> bool:
        return self.finished_at is not None and not self.rounds_begun

    @property
    def is_in_round(self) -> bool:
        """Until the round's points have been counted."""
        return self.rounds_begun > self.rounds_counted

    @property
    def lacks_host(self) -> bool:
        """Only the first round needs one, and not even that if it has a time."""
        is_stuck = not (self.rounds_begun or self.starts_at)
        return is_stuck and timezone.now() >= self.host_seen_at + HOST_IS_MISSED

    def counted_races(self) -> models.QuerySet[Any]:
        return self.races.filter(round_number__lte=self.rounds_counted).order_by("pk")

    def is_hosted_by(self, player: Player | None) -> bool:
        return player is not None and self.hosts.filter(pk=player.pk).exists()


class Entrant(models.Model):
    """A line in the table, or someone whom the host has dealt with before they had one.

    With neither a player nor a computer, it is what a deleted player leaves: nameless points.
    """

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entrants")
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="entries")
    computer = models.SmallIntegerField(null=True)
    nickname = models.CharField(max_length=LONGEST_NAME, blank=True)
    # Points by round, with None for one that they weren't in. It ends with their latest.
    scores = models.JSONField(default=list, blank=True)
    name_is_hidden = models.BooleanField(default=False)  # So the nickname is not theirs to change.
    is_removed = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(name="entered_once", fields=["tournament", "player"])
        ]


def tournament_in(room: models.Model) -> Tournament | None:
    """As it was when the room was last read."""
    return getattr(room, "tournament", None)
