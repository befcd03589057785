"""A game is its deal and an append-only log. Everything else about it is derived."""

import secrets
from typing import Any

from django.db import models
from django.db.models.functions import Now
from django.urls import reverse
from django.utils import timezone

from game.engine.position import Position
from game.engine.rules import DANISH, Rules
from game.engine.scoring import Score
from game.engine.state import GameState, Way
from game.fields import RulesField
from game.solver import coach
from players.models import Player
from realtime import limits
from storage.clock import to_ms


def new_key() -> str:
    return secrets.token_hex(10)


GENTLE = models.Q(is_relaxed=True) | models.Q(is_open=True)  # `Game.is_gentle`, for a query.
ORDINARY_GAME = ~GENTLE & models.Q(rules=DANISH)  # And `Game.is_ordinary`.


class Outcome(models.TextChoices):
    WON = "won"
    GIVEN_UP = "given-up"
    TIME_UP = "time-up"
    SOLVED = "solved"  # Typed in for the solver, and never played.


class Game(models.Model):
    key = models.CharField(max_length=20, unique=True, default=new_key)
    player = models.ForeignKey(Player, models.CASCADE, related_name="games")
    mode = models.CharField(max_length=16)
    deal = models.CharField(max_length=155)
    rules = RulesField()
    # Moves that were made for the player before they took over, and that don't count.
    opening = models.TextField(blank=True)
    # What the player wrote, if they typed the deal in to have it solved.
    typed_text = models.TextField(blank=True, default="", db_default="")
    # The clock runs from `created_at` and can't be paused.
    against_the_clock = models.BooleanField(default=False)
    # A game with a deadline is played from `created_at`, which may lie ahead, until then.
    deadline = models.DateTimeField(null=True)
    # The gentler ways to play, of free play and the journey. See `Way`.
    is_relaxed = models.BooleanField(default=False, db_default=False)
    is_open = models.BooleanField(default=False, db_default=False)
    # Nobody could have rehearsed its deal, so a win shows its player's own pace.
    is_fresh = models.BooleanField(default=False, db_default=False)
    # The one game that the front page resumes.
    is_current = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    # The friend's game whose link this one was started from.
    challenge = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    # Copied from the log when the game ends, for lists that can't replay every game.
    outcome = models.CharField(max_length=8, choices=Outcome, blank=True)
    ended_at = models.DateTimeField(null=True)
    ms = models.BigIntegerField(default=0)
    moves = models.IntegerField(default=0)
    credit_ms = models.IntegerField(default=0, db_default=0)  # Already taken off `ms`.
    # Its log stays in rows until then, and for a minute after it ends. None once it is packed.
    pack_after = models.DateTimeField(null=True, default=timezone.now, db_default=Now())

    is_just_made = False  # True of the very object that was stored, so its log is empty.

    class Meta:
        indexes = [
            models.Index(
                name="games_to_pack",
                fields=["pack_after"],
                condition=models.Q(ended_at__isnull=False, pack_after__isnull=False),
            ),
            models.Index(
                name="fresh_games", fields=["player", "ended_at"], condition=models.Q(is_fresh=True)
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                name="one_current_game", fields=["player"], condition=models.Q(is_current=True)
            )
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self._state.adding and not self.against_the_clock:
            limits.NEW_GAMES.spend()
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("game", args=[self.key])

    @property
    def socket_path(self) -> str:
        return f"/ws/game/{self.key}/"

    @property
    def topic(self) -> str:
        return f"game:{self.pk}"

    @property
    def way(self) -> Way:
        return Way(self.is_relaxed, self.is_open)

    @property
    def is_gentle(self) -> bool:
        """A relaxed or open game, whose result can't be compared with an ordinary game's."""
        return self.is_relaxed or self.is_open

    @property
    def is_ordinary(self) -> bool:
        """Played as the daily is: by its rules, and in none of the gentler ways."""
        return self.rules.is_ordinary and not self.is_gentle

    @property
    def shown_credit_ms(self) -> int:
        """Zero below a second: every connection earns a little credit, not worth a mention."""
        return self.credit_ms if self.credit_ms >= 1000 else 0

    @property
    def current_assessment(self) -> "Assessment | None":
        assessment: Assessment | None = getattr(self, "assessment", None)
        return assessment if assessment and assessment.is_current else None

    def had_human_pace(self, score: Score) -> bool:
        """Judged before the credit for lag, so that a slow connection makes nobody too fast."""
        return score._replace(ms=score.ms + self.credit_ms).is_humanly_possible

    def first_state(self) -> GameState:
        start = Position.after_opening(self.deal, self.opening, self.rules)
        ranked_from = to_ms(self.created_at) if self.against_the_clock else None
        return GameState.begin(start, ranked_from=ranked_from, way=self.way)


class LogRow(models.Model):
    """One action of a game that is not yet packed. `game.play.log.read` reads any game's rows."""

    # The key settles two tabs or two servers writing at once.
    pk = models.CompositePrimaryKey("game", "index")
    game = models.ForeignKey(Game, models.CASCADE, related_name="log", db_index=False)
    index = models.IntegerField()
    action = models.CharField(max_length=24)
    at_ms = models.BigIntegerField()
    # Given back for lag: the game's clock is this much further behind `at_ms` from here on.
    credit_ms = models.SmallIntegerField(default=0, db_default=0)
    # The input that caused the row, so that a resent one is recognised.
    page = models.CharField(max_length=32, blank=True)
    counter = models.IntegerField(default=0)


class PackedLog(models.Model):
    """A finished game's rows as one value. While it exists, a trigger refuses the game new rows."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="packed_log")
    active_at_ms = models.BigIntegerField(null=True)  # Of its latest row but a time-up.
    data = models.BinaryField()


class Assessment(models.Model):
    """What the coach made of a game that has ended. An earlier coach's is never shown."""

    FULL_SKILL = 100
    LEAST_CHOICES = 5  # With fewer, a game without a mistake says little.

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="assessment")
    # From 0 to 100. None for a game that had no real choice.
    skill = models.SmallIntegerField(null=True)
    luck = models.SmallIntegerField(null=True)
    marks = models.JSONField(default=list)  # A `coach.Mark` for each real choice.
    version = models.SmallIntegerField(default=coach.VERSION, db_default=1)
    # By an earlier coach, so that grading the game again takes no trophy away.
    was_flawless = models.BooleanField(default=False, db_default=False)

    @property
    def is_current(self) -> bool:
        return self.version == coach.VERSION

    @property
    def is_flawless(self) -> bool:
        return self.skill == self.FULL_SKILL and len(self.marks) >= self.LEAST_CHOICES


class Solution(models.Model):
    """The best line found for a deal, with all its cards known."""

    pk = models.CompositePrimaryKey("deal", "rules")
    deal = models.CharField(max_length=155)
    rules = RulesField()
    line = models.TextField(blank=True)  # Empty if no win was found.
    par = models.IntegerField(null=True)  # None too if the search for it had to give up.
    # The solver found neither a win nor that there is none.
    is_too_hard = models.BooleanField(default=False, db_default=False)


class DealTimes(models.Model):
    """What the computers take on a deal, as in `computers.Times`. Once stored, it never changes."""

    pk = models.CompositePrimaryKey("deal", "rules")
    deal = models.CharField(max_length=155)
    rules = RulesField()
    bes_ms = models.IntegerField()
    nut_ms = models.IntegerField()
    sobek_ms = models.IntegerField()
    silver_ms = models.IntegerField()
    anubis_ms = models.IntegerField()
    hathor_ms = models.IntegerField()
    gold_ms = models.IntegerField()
    thot_ms = models.IntegerField()


class Sighting(models.Model):
    """A deal that a player has watched being played."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="sightings", db_index=False)
    deal = models.CharField(max_length=155)
    rules = RulesField()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_sighting", fields=["player", "deal", "rules"])
        ]

    @staticmethod
    def note(player: Player, *deals: str, rules: Rules) -> None:
        # Not their own games, whose cards may still be a secret, and would show in their download.
        played = set(player.games.filter(deal__in=deals).values_list("deal", flat=True))
        sightings = [Sighting(player=player, deal=deal, rules=rules) for deal in {*deals} - played]
        Sighting.objects.bulk_create(sightings, ignore_conflicts=True)


def unseen_by(player: Player) -> models.Q:
    """Filters any model with a `deal` to those that the player has neither played nor watched.

    By any rules, since the cards lie in the same places.
    """
    played, watched = player.games.values("deal"), player.sightings.values("deal")
    return ~models.Q(deal__in=played) & ~models.Q(deal__in=watched)
