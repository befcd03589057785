import secrets
from datetime import date, datetime, timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone

from game.models import new_key
from leaderboard.clubs.periods import yesterday
from leaderboard.dailies import days
from leaderboard.dailies.days import Span
from players.models import Player
from players.names import LONGEST_NAME
from races.models import CLUB_CODE_LENGTH, CODE_ALPHABET, Room
from races.tournaments.models import Tournament
from realtime.hub import hub

LONGEST_CLUB_NAME = 40
# Members are called for this long after an event is made, and this long around its start.
CALLING = timedelta(minutes=15)
WHILE_BANNED = date.max  # As a member's `stored_through`, it leaves nothing to store.
OWNER_FIRST = ("-is_chosen_owner", "pk")


def new_invitation() -> str:
    return secrets.token_urlsafe(12)


def new_code() -> str:
    return "".join(secrets.choice(CODE_ALPHABET) for _ in range(CLUB_CODE_LENGTH))


class Club(models.Model):
    """Its owner is the member it was passed to, or else the longest one, so it always has one."""

    key = models.CharField(max_length=20, unique=True, default=new_key)
    name = models.CharField(max_length=LONGEST_CLUB_NAME)
    invitation = models.CharField(max_length=16, unique=True, default=new_invitation)
    code = models.CharField(  # noqa: DJ001  Unique, so its `db_default` can only be null.
        max_length=CLUB_CODE_LENGTH, unique=True, null=True, default=new_code, db_default=None
    )

    def get_absolute_url(self) -> str:
        return reverse("club", args=[self.key])

    def owner(self, *, without: "Member | None" = None) -> "Member | None":
        """None if every member is banned."""
        return self.members.exclude(pk=without.pk if without else 0).order_by(*OWNER_FIRST).first()

    @property
    def invitation_path(self) -> str:
        return reverse("join_club", args=[self.invitation])


def club_topic(club_id: int) -> str:
    return f"club:{club_id}"


def events_topic(club_id: int) -> str:
    """It isn't the club's own topic, which every new member wakes."""
    return f"club-events:{club_id}"


def announce(club_id: int) -> None:
    hub.publish_from_thread(club_topic(club_id))


class InGoodStanding(models.Manager["Member"]):
    """A banned member's place is kept, unseen, in case the ban is lifted."""

    def get_queryset(self) -> models.QuerySet["Member"]:
        return super().get_queryset().filter(player__is_banned=False)


class Member(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="members", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="memberships")
    nickname = models.CharField(max_length=LONGEST_NAME)
    # A period that ends by this day has their placing stored, or ended before they joined.
    stored_through = models.DateField(default=yesterday, db_default=days.FIRST)
    # At most one in a club. While they are banned, the longest member stands in.
    is_chosen_owner = models.BooleanField(default=False, db_default=False)

    objects = InGoodStanding()
    even_banned = models.Manager["Member"]()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(name="member_once", fields=["club", "player"])]

    def is_owner(self) -> bool:
        return self.club.owner() == self


class SkippedDays(models.Model):
    """Whole days on which the site didn't run, and which don't count towards an owner's absence."""

    first = models.DateField()
    last = models.DateField()


class Placing(models.Model):
    """What a member did in a closed day, week or month. It outlasts the member and the player.

    One with no span only keeps the nickname of a leaver who was in nothing but races.
    """

    club = models.ForeignKey(Club, models.CASCADE, related_name="placings", db_index=False)
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="placings")
    nickname = models.CharField(max_length=LONGEST_NAME, blank=True)  # The one that they left with.
    # Of the other of two members whom a log-in has made one player. It keeps its own nickname.
    is_twin = models.BooleanField(default=False, db_default=False)
    span = models.CharField(max_length=5, choices=Span)
    first = models.DateField()
    wins = models.SmallIntegerField(default=0)
    points = models.SmallIntegerField(default=0)
    ms = models.BigIntegerField(default=0)
    # These two are for a day.
    moves = models.IntegerField(default=0)
    cards_left = models.SmallIntegerField(default=0)
    # The lower goes first: when a day's win was finished, and otherwise the member's id.
    tiebreak = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(name="placings_by_period", fields=["club", "span", "first"])]


class Event(models.Model):
    """A race's room or a tournament that a member has started for the club."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="events")
    room = models.OneToOneField(Room, models.SET_NULL, null=True, related_name="club_event")
    tournament = models.OneToOneField(
        Tournament, models.CASCADE, null=True, related_name="club_event"
    )
    created_at = models.DateTimeField(default=timezone.now)
    started_by = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="club_events")
    # False for those from when members were promised that only the club would see a nickname.
    shows_nicknames = models.BooleanField(default=True, db_default=False)

    present: int  # Annotated by `events.open_in`.
    starter: str  # The name of `started_by`, set by `events.listed` and `call_for`.

    @property
    def starts_at(self) -> datetime | None:
        return self.tournament.starts_at if self.tournament else None

    @property
    def is_about_to_begin(self) -> bool:
        if self.tournament is None or self.tournament.rounds_begun or self.starts_at is None:
            return False
        return self.starts_at < timezone.now() + CALLING
