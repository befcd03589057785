from collections.abc import Collection
from datetime import UTC, date, datetime
from typing import NamedTuple

from django.db import connection, models
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext_lazy

from game.models import Game
from leaderboard.clubs import models as club_models  # noqa: F401  So that Django finds them.
from leaderboard.dailies import days
from leaderboard.leagues import models as league_models  # noqa: F401
from leaderboard.reminders import models as reminder_models  # noqa: F401
from players.models import Player
from storage import sql
from storage.transactions import write


class Daily(models.Model):
    """Dealt at random, some days ahead or else at the first Start, and never changed."""

    day = models.DateField(primary_key=True)
    deal = models.CharField(max_length=155)

    def __str__(self) -> str:
        return str(self.day)


class Standing(models.TextChoices):
    PLAYING = "playing", gettext_lazy("Playing")
    RANKED = "ranked", gettext_lazy("On the leaderboard")
    # As good as ranked, but its player is off the public lists.
    UNLISTED = "unlisted", gettext_lazy("Its player hides")
    HIDDEN = "hidden", gettext_lazy("Hidden by a moderator")
    TOO_FAST = "too_fast", gettext_lazy("Too fast")
    LATE = "late", gettext_lazy("Too late")  # Won after its day had closed.
    NO_CLOCK = "no_clock", gettext_lazy("Won without the clock")
    GAVE_UP = "gave_up", gettext_lazy("Gave up")
    # Its player turned out to have another attempt, on logging in.
    SECOND = "second", gettext_lazy("Second attempt")
    # Begun after its day had closed, or from a review.
    PRACTICE = "practice", gettext_lazy("Practice")


# What counts as a result, as in clubs and for trophies. Public lists show only the ranked.
RESULTS = (Standing.RANKED, Standing.UNLISTED)
HELD_BACK = (Standing.TOO_FAST, Standing.HIDDEN)  # Until a moderator releases them.
EXTRAS = (Standing.SECOND, Standing.PRACTICE)  # Beside the player's one attempt of the day.
IS_RANKED = models.Q(standing=Standing.RANKED)
NOT_EXTRA = ~models.Q(standing__in=list(EXTRAS))  # A list, as in the migration of its constraint.
SET_ASIDE = models.Q(attempt__standing=Standing.SECOND)  # For a query of games.


class Win(NamedTuple):
    """A won attempt as a plain tuple, which is read ten times as fast as a model."""

    finished_at: datetime
    id: int
    player_id: int
    daily_id: date
    standing: str
    ms: int
    moves: int
    hints: int
    undos: int
    is_counted: bool
    is_confirmed: bool
    awaits_batch: bool

    @property
    def is_clean(self) -> bool:
        return not self.hints and not self.undos


class AttemptManager(models.Manager["Attempt"]):
    def wins_of(self, *player_ids: int) -> list[Win]:
        return self._wins(f"player_id IN ({sql.ids(player_ids)}) AND finished_at IS NOT NULL")

    def take_for_batch(self, player_ids: Collection[int]) -> list[Win]:
        """Their wins that await the batch, which then no longer do. Needs the players' locks."""
        waiting = f"awaits_batch AND player_id IN ({sql.ids(player_ids)})"
        wins = self._wins(waiting)
        sql.change(f"UPDATE leaderboard_attempt SET awaits_batch = FALSE WHERE {waiting}")
        return wins

    def _wins(self, condition: str) -> list[Win]:
        statement = f"SELECT {', '.join(Win._fields)} FROM leaderboard_attempt WHERE {condition}"
        return [Win(at.replace(tzinfo=UTC), *rest) for at, *rest in sql.fetch(statement)]


class Attempt(models.Model):
    """One player's game of one daily and, once it is won, its result."""

    daily = models.ForeignKey(
        Daily,
        models.PROTECT,
        related_name="attempts",
        db_index=False,
        verbose_name=gettext_lazy("Day"),
    )
    player = models.ForeignKey(
        Player,
        models.CASCADE,
        related_name="attempts",
        db_index=False,
        verbose_name=gettext_lazy("Player"),
    )
    game = models.OneToOneField(Game, models.CASCADE, related_name="attempt")
    standing = models.CharField(
        gettext_lazy("Status"), max_length=8, choices=Standing, default=Standing.PLAYING
    )
    finished_at = models.DateTimeField(null=True)  # When it was won.
    # Penalties included.
    ms = models.BigIntegerField(gettext_lazy("Time in milliseconds"), default=0)
    moves = models.IntegerField(gettext_lazy("Moves"), default=0)
    hints = models.IntegerField(gettext_lazy("Hints"), default=0)
    undos = models.IntegerField(gettext_lazy("Undos"), default=0)
    is_counted = models.BooleanField(default=False)  # In its day's bands.
    # A win that isn't in its player's tallies yet. See follow_up.py.
    awaits_batch = models.BooleanField(default=False, db_default=False)
    # See leaderboard/medals/pace.py. A confirmation is never taken back.
    is_confirmed = models.BooleanField(default=False, db_default=False)
    # While it is provisional: when its player last asked for a game that counts.
    sought_at = models.DateTimeField(null=True)
    earned_at = models.DateTimeField(null=True)  # The end of the fresh win that confirmed it.

    objects = AttemptManager()

    class Meta:
        verbose_name = gettext_lazy("result")
        verbose_name_plural = gettext_lazy("results")
        constraints = [
            models.UniqueConstraint(
                name="one_attempt_a_day", fields=["player", "daily"], condition=NOT_EXTRA
            )
        ]
        indexes = [
            models.Index(name="attempts_of_player", fields=["player", "daily"]),
            models.Index(
                name="wins_to_follow", fields=["player"], condition=models.Q(awaits_batch=True)
            ),
            models.Index(
                name="standings_by_time",
                fields=["daily", "standing", "is_confirmed", "ms", "moves", "finished_at", "id"],
            ),
            models.Index(
                name="standings_by_moves",
                fields=["daily", "standing", "is_confirmed", "moves", "ms", "finished_at", "id"],
            ),
        ]

    def __str__(self) -> str:
        return f"{self.daily_id}: {self.get_standing_display()}"

    @property
    def can_be_ranked(self) -> bool:
        return self.standing == Standing.PLAYING and not days.is_closed(self.daily_id)


class PastDays(models.Model):
    """What a player's dailies had come to by a closed day, so that a streak reads only later ones.

    Derived from their attempts by streaks.py, which reads them all if there is no row.
    """

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    through = models.DateField()
    length = models.IntegerField()  # These three are of `streaks.Run`.
    longest = models.IntegerField()
    held = models.IntegerField()
    played = models.IntegerField()


class Band(models.Model):
    """How many of a day's ranked results lie in one range of time or moves. See standings.py."""

    daily = models.ForeignKey(Daily, models.CASCADE, related_name="bands", db_index=False)
    by = models.CharField(max_length=5)  # The order's first column.
    start = models.BigIntegerField()
    results = models.IntegerField()
    clean_results = models.IntegerField()  # With no hint and no undo.
    confirmed_results = models.IntegerField(default=0, db_default=0)
    clean_confirmed_results = models.IntegerField(default=0, db_default=0)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_band", fields=["daily", "by", "start"])]


class Tally(models.Model):
    """A listed player's total for one period. Derived from their attempts by tallies.py."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="tallies", db_index=False)
    period = models.CharField(max_length=8)
    points = models.IntegerField()
    wins = models.IntegerField()
    ms = models.BigIntegerField()
    # Of the streak's row: where the latest streak stood, so that a win can add to it.
    last_won = models.DateField(null=True)
    length = models.IntegerField(null=True)
    held = models.SmallIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_tally", fields=["player", "period"])]
        indexes = [
            models.Index(name="tallies_in_order", fields=["period", "-points", "ms", "player"])
        ]


class GrantManager(models.Manager["Grant"]):
    def store(self, player_ids: Collection[int], trophies: Collection[str]) -> None:
        """Skips any that is stored already, or whose player has been deleted meanwhile."""
        if not (player_ids and trophies):
            return
        with write(players := Player.objects.filter(pk__in=player_ids)):
            living = players.values_list("pk", flat=True)
            grants = [Grant(player_id=pk, trophy=name) for pk in living for name in trophies]
            self.bulk_create(grants, ignore_conflicts=True)

    def held_by(self, player_id: int) -> dict[str, bool] | None:
        """Whether each of their trophies is announced. None if the player has been deleted."""
        statement = """
            SELECT trophy, is_announced FROM players_player p
            LEFT JOIN leaderboard_grant ON player_id = p.id WHERE p.id = %s
        """
        found = sql.fetch(statement, player_id)
        return {trophy: is_told for trophy, is_told in found if trophy} if found else None

    def announce(self, player_id: int, due: Collection[str]) -> set[str]:
        """Of these and the stored ones, marks and returns those that no page has announced."""
        with write(Player(pk=player_id)):
            if (held := self.held_by(player_id)) is None:
                return set()
            if news := {each for each in {*due, *held} if not held.get(each)}:
                now = connection.ops.adapt_datetimefield_value(timezone.now())
                sql.insert_rows(
                    "leaderboard_grant",
                    ("player_id", "trophy", "granted_at", "is_announced"),
                    [(player_id, each, now, True) for each in news],
                    "ON CONFLICT (player_id, trophy) DO UPDATE "
                    "SET granted_at = excluded.granted_at, is_announced = TRUE",
                )
            return news


class Grant(models.Model):
    """A trophy that a player has. It outlasts the records that earned it."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="grants", db_index=False)
    trophy = models.CharField(max_length=24)  # A name in profiles/trophies.py.
    # When it was found and then announced, which for past play is long after it was earned.
    granted_at = models.DateTimeField(default=timezone.now, db_default=Now())
    is_announced = models.BooleanField(default=False, db_default=False)

    objects = GrantManager()

    class Meta:
        constraints = [models.UniqueConstraint(name="granted_once", fields=["player", "trophy"])]
