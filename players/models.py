from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.utils import timezone

from players.names import LONGEST_NAME, tidy, username_for


class PlayerManager(BaseUserManager["Player"]):
    def get_by_natural_key(self, username: str | None) -> "Player":
        return self.get(username=username_for(username or ""))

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
    name = models.CharField(max_length=LONGEST_NAME)
    preferences = models.JSONField(default=dict, blank=True)
    is_active = models.BooleanField(default=True)
    is_staff = models.BooleanField(default=False)
    joined_at = models.DateTimeField(default=timezone.now)

    objects: ClassVar[PlayerManager] = PlayerManager()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="player_is_guest_or_account",
                condition=models.Q(username=None) ^ models.Q(guest_key=None),
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_guest(self) -> bool:
        return self.username is None
