from django.conf import settings
from django.db import models
from django.utils import timezone

from storage import sql


class Job(models.Model):
    """Work that must happen. The row goes in the transaction that stores the work's effect."""

    task = models.CharField(max_length=32)
    argument = models.CharField(max_length=200)
    # Whose share of the queue it takes. None for the site's own.
    player = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="jobs"
    )
    turn = models.IntegerField(default=0)
    # While it runs, this is the end of its lease.
    due_at = models.DateTimeField(default=timezone.now)
    # Also a fencing token: only the latest run may store the effect.
    runs = models.IntegerField(default=0)
    # The kind of error that ended its last run. The log has the rest, which may be private.
    failure = models.CharField(max_length=100, blank=True, default="", db_default="")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_job", fields=["task", "argument"])]
        indexes = [models.Index(name="jobs_in_turn", fields=["task", "turn", "id"])]


class Chore(models.Model):
    """How something that the site does once a day last went."""

    name = models.CharField(max_length=16, primary_key=True)
    done_at = models.DateTimeField(null=True)
    failure = models.TextField(blank=True)  # Why a later try failed, if one did.

    @classmethod
    def named(cls, name: str) -> "Chore":
        """Its `done_at` is None if it has never been done."""
        return sql.first(cls.objects, "name = %s", name) or cls(name=name)


class Heartbeat(models.Model):
    """One row: when the site was last known to be up. See `storage.uptime`."""

    at = models.DateTimeField(default=timezone.now)
    doubted_until = models.DateTimeField(null=True)  # The clock, after what may have been a jump.


class Submission(models.Model):
    """A form that has been sent. Nothing in it tells whose it was, or what it said."""

    key = models.CharField(max_length=64, primary_key=True)
    response = models.TextField(blank=True)  # Encrypted.
    expires_at = models.DateTimeField(db_index=True)

    @classmethod
    def expired(cls) -> models.QuerySet["Submission"]:
        return cls.objects.filter(expires_at__lte=timezone.now())
