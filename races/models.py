"""A room holds seats and, one after another, races. What is going on follows from stored times."""

import re
import secrets
from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from game.models import Game, Outcome, new_key
from game.solver.difficulty import Level
from players.models import Player
from players.naming.names import LONGEST_NAME

MODE = "race"
MOST_SEATS = 12
TIME_LIMIT = timedelta(minutes=10)
TIME_LIMIT_MS = TIME_LIMIT // timedelta(milliseconds=1)
LONGEST_IDLE = timedelta(hours=2)
# A code is read out: it has no vowels, so that it spells nothing, and no 0, 1 or L to mistake.
CODE_ALPHABET = "BCDFGHJKMNPQRSTVWXZ23456789"
CODE_LENGTH = 6


def new_code() -> str:
    return "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH))


def read_code(typed: str) -> str | None:
    """Ignores case, spaces and hyphens, and takes a pasted link too."""
    last_part = re.split("[?#]", typed.strip())[0].rstrip("/").rpartition("/")[2]
    code = "".join(last_part.upper().replace("-", " ").split())
    return code if len(code) == CODE_LENGTH and set(code) <= set(CODE_ALPHABET) else None


class Room(models.Model):
    """Its host is whoever has sat longest, of those who are here, so it is never without one."""

    code = models.CharField(max_length=CODE_LENGTH, unique=True, default=new_code)
    level = models.CharField(max_length=8, default=Level.EASY.value)
    # Made by Quick race, so its players may be strangers.
    is_quick = models.BooleanField(default=False)
    is_waiting = models.BooleanField(default=False)  # For the next who presses Quick race.
    active_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_waiting_room", fields=["is_waiting"], condition=Q(is_waiting=True)
            )
        ]

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("room", args=[self.code])

    @property
    def topic(self) -> str:
        return f"room:{self.pk}"

    def unfinished_games(self) -> models.QuerySet[Game]:
        return Game.objects.filter(racers__race__room=self, outcome="")

    @property
    def has_expired(self) -> bool:
        return timezone.now() >= self.active_at + LONGEST_IDLE


class Seat(models.Model):
    room = models.ForeignKey(Room, models.CASCADE, related_name="seats", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="seats")
    nickname = models.CharField(max_length=LONGEST_NAME, blank=True)
    is_ready = models.BooleanField(default=False)
    # Renewed while the player has the room open, so it runs out if their server dies.
    here_until = models.DateTimeField()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(name="seated_once", fields=["room", "player"])]
        indexes = [
            models.Index(name="ready_seats", fields=["here_until"], condition=Q(is_ready=True))
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return shown_name(self.player, self.nickname)

    @property
    def is_here(self) -> bool:
        return timezone.now() < self.here_until


class Race(models.Model):
    key = models.CharField(max_length=20, unique=True, default=new_key)
    room = models.ForeignKey(Room, models.SET_NULL, null=True, related_name="races")
    deal = models.CharField(max_length=155)
    starts_at = models.DateTimeField()
    is_over = models.BooleanField(default=False)  # Its places have been given.
    # A `placing.Vacancy` for each racer who has been deleted, so that places and counts stay.
    vacancies = models.JSONField(default=list, db_default=[], blank=True)

    class Meta:
        indexes = [
            models.Index(name="open_races", fields=["starts_at"], condition=Q(is_over=False))
        ]

    def __str__(self) -> str:
        return self.key

    def get_absolute_url(self) -> str:
        return reverse("race_result", args=[self.key])

    @property
    def topic(self) -> str:
        return f"race:{self.pk}"

    def unfinished_games(self) -> models.QuerySet[Game]:
        return Game.objects.filter(racers__race=self, outcome="")


class Racer(models.Model):
    """One game in one race. A ghost's is an earlier win of the same deal, played back."""

    race = models.ForeignKey(Race, models.CASCADE, related_name="racers")
    game = models.ForeignKey(Game, models.CASCADE, related_name="racers")
    is_ghost = models.BooleanField(default=False)
    nickname = models.CharField(max_length=LONGEST_NAME, blank=True)
    cards_left = models.IntegerField(default=0)  # When the game ended.
    may_be_ghost = models.BooleanField(default=False)  # Won, and at a person's pace.
    # Stored once the race is over, so that they outlast a rival who deletes their data.
    place = models.IntegerField(null=True)
    points = models.IntegerField(default=0)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        player = self.game.player
        if self.is_ghost and player.is_unlisted:
            return gettext("A player")
        return shown_name(player, self.nickname)

    @property
    def went_away(self) -> bool:
        """Time is called before the deadline only on a racer who has been gone for too long."""
        game = self.game
        is_early = bool(game.ended_at and game.deadline and game.ended_at < game.deadline)
        return game.outcome == Outcome.TIME_UP and is_early


def shown_name(player: Player, nickname: str) -> str:
    return nickname if nickname and not player.is_banned else player.public_name
