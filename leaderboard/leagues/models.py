from datetime import date

from django.db import models

from leaderboard.leagues import rule
from players.models import Player

UNCHECKED = date.min


class Rung(models.Model):
    """A player's league, as closed weeks have left it. Without one, they are in the first."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="rung")
    league = models.SmallIntegerField(default=rule.FIRST)
    # The Monday after the last closed week that they played in. Earlier days have had their say.
    since = models.DateField(default=date.min)
    # The league in that week, which is theirs again if a clock that was ahead closed it early.
    former = models.SmallIntegerField(null=True)
    # The Monday of the week that was open when `CloseWeeks` last had nothing left to do for them.
    checked = models.DateField(default=UNCHECKED, db_index=True)


class LeagueRow(models.Model):
    """A listed winner's place on a league's table, derived by tables.py while the week is open."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="league_rows")
    week = models.DateField()  # Its Monday.
    league = models.SmallIntegerField()
    beaten = models.SmallIntegerField()  # In days.
    points = models.SmallIntegerField()

    class Meta:
        indexes = [
            models.Index(
                name="leagues_in_order", fields=["week", "league", "-beaten", "-points", "player"]
            )
        ]


class LeagueTie(models.Model):
    """How many rows share one place."""

    week = models.DateField()
    league = models.SmallIntegerField()
    beaten = models.SmallIntegerField()
    points = models.SmallIntegerField()
    players = models.IntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_tie", fields=["week", "league", "beaten", "points"])
        ]
