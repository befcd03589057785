import secrets

from django.db import models
from django.urls import reverse

from game.models import new_key
from players.models import Player
from players.naming.names import LONGEST_NAME

LONGEST_CLUB_NAME = 40


def new_invitation() -> str:
    return secrets.token_urlsafe(12)


class Club(models.Model):
    """Its owner is whoever has been a member longest, so it is never without one."""

    key = models.CharField(max_length=20, unique=True, default=new_key)
    name = models.CharField(max_length=LONGEST_CLUB_NAME)
    invitation = models.CharField(max_length=16, unique=True, default=new_invitation)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("club", args=[self.key])

    @property
    def invitation_path(self) -> str:
        return reverse("join_club", args=[self.invitation])

    @property
    def topic(self) -> str:
        return f"club:{self.pk}"


class InGoodStanding(models.Manager["Member"]):
    """A banned member's place is kept, unseen, in case the ban is lifted."""

    def get_queryset(self) -> models.QuerySet["Member"]:
        return super().get_queryset().filter(player__is_banned=False)


class Member(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="members", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="memberships")
    nickname = models.CharField(max_length=LONGEST_NAME)

    objects = InGoodStanding()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(name="member_once", fields=["club", "player"])]

    def __str__(self) -> str:
        return self.nickname

    def is_owner(self) -> bool:
        return self.club.members.first() == self
