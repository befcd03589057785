"""What brings a player back when every cookie is gone."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext


class Passkey(models.Model):
    """The public half. The private one never leaves the player's authenticator."""

    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="passkeys")
    credential_id = models.CharField(max_length=1364, unique=True)  # 1,023 bytes, as base64url.
    public_key = models.TextField()
    user_handle = models.CharField(max_length=43)
    host = models.CharField(max_length=253)  # Its RP id: it works nowhere else.
    sign_count = models.PositiveBigIntegerField(default=0)
    name = models.CharField(max_length=100)  # Of the browser that saved it.
    # It came with a guest who was merged into this player, and opens nothing until it is let in.
    is_waiting = models.BooleanField(default=False)
    added_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.name or gettext("an unknown browser")


class SpentChallenge(models.Model):
    """Synced passkeys keep no count of their uses, so only this stops a replay."""

    digest = models.CharField(max_length=64, primary_key=True)
    spent_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.digest


class RecoveryCode(models.Model):
    player = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="recovery_code"
    )
    digest = models.CharField(max_length=64, unique=True)
    made_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Recovery code of player {self.player_id}"
