from datetime import datetime, timedelta

from django.db import models
from django.utils import timezone

from players.models import Player
from races.ratings.glicko import LOSS, NEWCOMER, Strength

RATINGS_CHANGED = "ratings"  # A topic.
ESTABLISHED_AFTER = 10  # Races.
ACTIVE_FOR = timedelta(days=30)


class RatingManager(models.Manager["Rating"]):
    def listed(self) -> models.QuerySet["Rating"]:
        return self.filter(
            races__gte=ESTABLISHED_AFTER,
            rated_at__gt=timezone.now() - ACTIVE_FOR,
            player__is_unlisted=False,
            player__is_banned=False,
        ).order_by("-value", "player")

    def of(self, player_id: int) -> "Rating":
        """A newcomer's, if none is stored."""
        return self.filter(player=player_id).first() or Rating(player_id=player_id)


class Rating(models.Model):
    """What a player's rated races add up to."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="rating")
    value = models.FloatField(default=NEWCOMER.rating, db_index=True)
    deviation = models.FloatField(default=NEWCOMER.deviation)
    volatility = models.FloatField(default=NEWCOMER.volatility)
    races = models.IntegerField(default=0)
    rated_at = models.DateTimeField(null=True)

    objects = RatingManager()

    @property
    def shown(self) -> int:
        return round(self.value)

    @property
    def races_until_established(self) -> int:
        return max(0, ESTABLISHED_AFTER - self.races)

    def strength_at(self, moment: datetime) -> Strength:
        idle_days = max(0, (moment - self.rated_at).days) if self.rated_at else 0
        return Strength(self.value, self.deviation, self.volatility).after_idle(idle_days)


class RatedRace(models.Model):
    """One player's side of a rated race, stored as it starts. It outlasts the rival's data."""

    racer = models.OneToOneField(
        "races.Racer", models.CASCADE, primary_key=True, related_name="rated"
    )
    player = models.ForeignKey(Player, models.CASCADE, related_name="rated_races")
    rival_rating = models.FloatField()
    rival_deviation = models.FloatField()
    # A guest's, brought to an account that could have picked which guests to bring.
    counts_only_if_lost = models.BooleanField(default=False)
    was_dealt = models.BooleanField(default=False, db_default=True)  # The cards have reached them.
    # The rest is set once, together with the player's rating.
    score = models.FloatField(null=True)
    rated_at = models.DateTimeField(null=True)
    before = models.IntegerField(null=True)
    after = models.IntegerField(null=True)

    @property
    def gain(self) -> int:
        return (self.after or 0) - (self.before or 0)

    def apply_to(self, rating: Rating) -> None:
        """Changes the rating by this race's score, and notes the change. Saves neither."""
        assert self.score is not None
        assert self.rated_at
        rival = Strength(self.rival_rating, self.rival_deviation)
        strength = rating.strength_at(self.rated_at).after([(rival, self.score)])
        self.before = rating.shown
        if self.score == LOSS or not self.counts_only_if_lost:
            rating.value, rating.deviation, rating.volatility = strength
            rating.races, rating.rated_at = rating.races + 1, self.rated_at
        self.after = rating.shown
