import hashlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, ClassVar, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from players.keys import models as key_models  # noqa: F401  So that Django finds them.
from players.names import (
    LONGEST_NAME,
    LONGEST_SHOWN_NAME,
    as_hidden,
    skeleton,
    tidy,
    unmarked,
    username_for,
)
from storage import sql
from storage.transactions import write

# Sent with `player`, inside the transaction that turns that setting on.
one_tap_chosen = Signal()
# Sent with `player_id` and `key`, a `Visitor.guest_key`, inside the transaction in which that
# browser logs out, is shut out or is made to wait.
device_left = Signal()
USUAL_RULES = "danish"


@dataclass(frozen=True, slots=True)
class Preferences:
    """How a player likes the table."""

    theme: str = "auto"
    back: str = "dunes"
    sound: bool = False
    buzz: bool = True
    four_colours: bool = False
    values: bool = False
    letters: bool = False
    left_handed: bool = False
    one_handed: str = ""  # Or "left" or "right".
    hide_clock: bool = False
    level: str = "any"
    pure_shuffle: bool = False
    card_count: bool = False
    one_tap: bool = False  # In unranked games.
    relaxed: bool = False  # This and the next two are for new games.
    open_pyramid: bool = False
    rules: str = USUAL_RULES  # By name.
    warn: bool = True  # In a relaxed game, before a move that loses it.

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**{each.name: stored[each.name] for each in fields(cls) if each.name in stored})

    @property
    def corner(self) -> str:
        """Where the stock lies, which is how the two settings for hands are offered."""
        if self.one_handed:
            return f"bottom-{self.one_handed}"
        return "top-right" if self.left_handed else "top-left"

    def as_dict(self) -> dict[str, Any]:
        return asdict(self) | {"corner": self.corner}

    def attributes(self) -> dict[str, str]:
        """For the page's root element, where the style sheets and scripts look."""
        return {
            f"data-{name.replace('_', '-')}": "on" if value is True else value
            for name, value in self.as_dict().items()
            if value and (name, value) != ("rules", USUAL_RULES)
        }


class PlayerManager(BaseUserManager["Player"]):
    def get_by_natural_key(self, username: str | None) -> "Player":
        return self.get(username=username_for(username or ""))

    def is_listed(self, player_id: int) -> bool:
        statement = "SELECT 1 FROM players_player WHERE id = %s AND NOT (is_unlisted OR is_banned)"
        return bool(sql.fetch(statement, player_id))

    def create_user(self, username: str, password: str, **fields: bool) -> "Player":
        player = self.model(username=username_for(username), name=tidy(username), **fields)
        player.set_password(password)
        player.save()
        return player

    def create_superuser(self, username: str, password: str) -> "Player":
        return self.create_user(username, password, is_staff=True, is_superuser=True)


class Player(AbstractBaseUser, PermissionsMixin):
    """An account, known by its username, or a guest, known by a hash of their cookie."""

    # Lower case, since SQLite's own comparisons ignore the case of A to Z only.
    username = models.CharField(max_length=LONGEST_NAME, unique=True, null=True, blank=True)
    guest_key = models.CharField(max_length=64, unique=True, null=True, blank=True)
    # As others see it. A guest's chosen name is stored with its mark, so no page can leave it out.
    name = models.CharField(gettext_lazy("Name"), max_length=LONGEST_SHOWN_NAME)
    # In lower case: those that a moderator has hidden, and that the player can't take again.
    hidden_names = models.JSONField(default=list, db_default=[], blank=True)
    # Of the username or a guest's chosen name, so that nobody can pass for another.
    skeleton = models.CharField(max_length=LONGEST_NAME, blank=True, db_index=True)
    email = models.EmailField(gettext_lazy("E-mail"), blank=True, db_index=True)
    preferences = models.JSONField(default=dict, blank=True)
    # In the player's own row, so that a page needs no query to find that there are none.
    notices = models.JSONField(default=list, db_default=[], blank=True)
    # Likewise: only a member's pages listen for invitations. Kept by leaderboard/clubs.
    is_in_a_club = models.BooleanField(default=False, db_default=False)
    # By name: the day it was made, or empty if it was needless. Kept by profiles/offers.py.
    offers = models.JSONField(default=dict, db_default={}, blank=True)
    # False from when a player is deleted until `DeletePlayer` has removed the last of their rows.
    is_active = models.BooleanField(default=True)
    is_staff = models.BooleanField(default=False)
    is_unlisted = models.BooleanField(gettext_lazy("Hides from the lists"), default=False)
    is_banned = models.BooleanField(gettext_lazy("Banned"), default=False)
    last_seen = models.DateField(gettext_lazy("Last seen"), default=timezone.localdate)
    joined_at = models.DateTimeField(gettext_lazy("First seen"), default=timezone.now)

    objects: ClassVar[PlayerManager] = PlayerManager()

    USERNAME_FIELD = "username"
    # True during the request that makes an account, whose guest is then the same person.
    is_signing_up = False

    class Meta:
        verbose_name = gettext_lazy("player")
        verbose_name_plural = gettext_lazy("players")
        constraints = [
            models.CheckConstraint(
                name="player_is_guest_or_account",
                condition=models.Q(username=None) ^ models.Q(guest_key=None),
            )
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.skeleton = skeleton(self.username or username_for(self.chosen_name))
        if {"name", "username"} & {*(kwargs.get("update_fields") or ())}:
            kwargs["update_fields"] = [*kwargs["update_fields"], "skeleton"]
        super().save(*args, **kwargs)

    def save_preferences(self, changes: dict[str, Any]) -> None:
        """Reads the others again under a lock, since another tab may be saving too."""
        with write(self):
            row = Player.objects.filter(pk=self.pk)
            for stored in row.values_list("preferences", flat=True):
                self.preferences = stored | changes
                row.update(preferences=self.preferences)
                if changes.get("one_tap") and not stored.get("one_tap"):
                    one_tap_chosen.send(Player, player=self)

    def hidden_among(self, rows: models.QuerySet[Any], field: str = "nickname") -> list[str]:
        """The names in these rows that a moderator has hidden."""
        used = rows.exclude(**{field: ""}).order_by().values_list(field, flat=True).distinct()
        return [name for name in used if as_hidden(name) in self.hidden_names]

    @property
    def plain_name(self) -> str:
        """Without the mark of a guest."""
        return unmarked(self.name)

    @property
    def has_chosen_name(self) -> bool:
        """False while the player goes by a generated name."""
        return self.name != self.plain_name if self.is_guest else not self.name_is_hidden

    @property
    def chosen_name(self) -> str:
        return self.plain_name if self.has_chosen_name else ""

    @property
    def name_is_hidden(self) -> bool:
        """By a moderator, who has put a generated one in its place."""
        if self.is_guest:
            return bool(self.hidden_names) and not self.has_chosen_name
        return username_for(self.name) != self.username

    @property
    def public_name(self) -> str:
        """For pages that anyone with a link can open."""
        return gettext("A player") if self.is_banned else self.name

    @property
    def is_guest(self) -> bool:
        return self.username is None

    @property
    def is_new_account(self) -> bool:
        """Nobody has logged in to it yet, so it takes over the ban of a guest who does."""
        return not self.is_guest and self.last_login is None

    @property
    def seal(self) -> str:
        """Changes with an account's password, however that is set, and so ends what bears it."""
        return "" if self.is_guest else hashlib.sha256(self.password.encode()).hexdigest()


class Device(models.Model):
    """One of a player's browsers. A guest who has only ever had one has no row."""

    class State(models.TextChoices):
        IN = "in"
        WAITING = "waiting"  # It came along with a guest, and the player hasn't let it in.
        OUT = "out"  # Kept so that the browser can be told.

    player = models.ForeignKey(Player, models.CASCADE, related_name="devices")
    # The hash of its guest cookie. None for a log-in that hasn't been used since an upgrade.
    key = models.CharField(max_length=64, unique=True, null=True, blank=True)
    # If it has logged in, it is the session that opens the account, and not that cookie.
    session_key = models.CharField(max_length=40, blank=True, db_index=True)
    seal = models.CharField(max_length=64, blank=True)
    state = models.CharField(max_length=7, choices=State, default=State.IN)
    knows_it_waits = models.BooleanField(default=False)
    # Whom it played as before, so that its open pages still work.
    former_guest_id = models.BigIntegerField(default=0)
    name = models.CharField(max_length=60, blank=True)
    added_at = models.DateTimeField(default=timezone.now, null=True)
    last_used = models.DateField(default=timezone.localdate)

    def __str__(self) -> str:
        return self.name or gettext("Unknown browser")


class DeviceLink(models.Model):
    """Lets one more browser become the player. Its link and its code are stored as hashes."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="device_links")
    token_hash = models.CharField(max_length=64, unique=True)
    code_hash = models.CharField(max_length=64, unique=True)
    made_by = models.CharField(max_length=64)  # A device's key.
    seal = models.CharField(max_length=64, blank=True)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Link {self.pk}"

    @property
    def is_open(self) -> bool:
        is_current = self.expires_at > timezone.now() and self.seal == self.player.seal
        return is_current and self.used_at is None


class Report(models.Model):
    """One player's objection to a name that another has chosen."""

    reporter = models.ForeignKey(
        Player, models.CASCADE, related_name="reports_made", db_index=False
    )
    player = models.ForeignKey(Player, models.CASCADE, related_name="reports")
    # As it was shown. The player may have changed it since, or it may be a nickname in a race.
    name = models.CharField(gettext_lazy("Name"), max_length=LONGEST_SHOWN_NAME)
    created_at = models.DateTimeField(gettext_lazy("Reported"), default=timezone.now)
    is_open = models.BooleanField(default=True)

    class Meta:
        verbose_name = gettext_lazy("reported name")
        verbose_name_plural = gettext_lazy("reported names")
        constraints = [
            models.UniqueConstraint(name="reported_once", fields=["reporter", "player", "name"])
        ]

    def __str__(self) -> str:
        return self.name
