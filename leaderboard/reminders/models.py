from base64 import urlsafe_b64encode

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.db import models

from players.models import Player
from storage.transactions import write

LONGEST_ENDPOINT = 2000


class ReminderSet(models.QuerySet["Reminder"]):
    def on(self) -> "ReminderSet":
        return self.filter(due_at__isnull=False)

    def turn_off(self) -> int:
        """Forgets the browser. The last day stays, so that turning it on brings no second push."""
        forgotten = dict.fromkeys(["browser", "endpoint", "p256dh", "auth", "host"], "")
        return self.on().update(due_at=None, **forgotten)


class Reminder(models.Model):
    """A player has one, and it goes to the browser that asked last."""

    player = models.OneToOneField(Player, models.CASCADE, related_name="reminder")
    hour = models.SmallIntegerField()  # In the site's time zone, as the daily's day is.
    due_at = models.DateTimeField(null=True, db_index=True)  # None while it is off.
    reminded_on = models.DateField(null=True)
    ignored = models.SmallIntegerField(default=0)  # Pushes since the player last played.
    language = models.CharField(max_length=8)
    host = models.CharField(max_length=253)  # The site's, which signs each push.
    browser = models.CharField(max_length=64)  # Its `Visitor.guest_key`.
    # The browser's push subscription.
    endpoint = models.CharField(max_length=LONGEST_ENDPOINT)
    p256dh = models.CharField(max_length=88)
    auth = models.CharField(max_length=24)

    objects = ReminderSet.as_manager()


class PushKey(models.Model):
    """The site's one VAPID key. Subscriptions are bound to it, so it is backed up with them."""

    pem = models.TextField()

    @classmethod
    def stored(cls) -> "PushKey":
        if key := cls.objects.first():
            return key
        pem = ec.generate_private_key(ec.SECP256R1()).private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        with write():
            return cls.objects.get_or_create({"pem": pem.decode()}, pk=1)[0]

    @property
    def private(self) -> ec.EllipticCurvePrivateKey:
        key = serialization.load_pem_private_key(self.pem.encode(), None)
        assert isinstance(key, ec.EllipticCurvePrivateKey)
        return key

    @property
    def public(self) -> str:
        """As a browser takes it."""
        point = self.private.public_key().public_bytes(
            serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
        )
        return urlsafe_b64encode(point).decode().rstrip("=")
