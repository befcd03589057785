"""The work that a server still owes. It reads only what every commit's tables have."""

from datetime import datetime, timedelta

from django.db.models import F
from django.utils import timezone

from bench.harness.servers import Running
from game.models import Game
from storage.models import Job
from tests.support.waiting import eventually

_PATIENCE_S = 300


def hasten_packing(by_s: float) -> None:
    """Ages the games that have ended, whose logs would otherwise be packed a minute later."""
    sooner = timedelta(seconds=by_s)
    Game.objects.filter(ended_at__isnull=False, pack_after__isnull=False).update(
        ended_at=F("ended_at") - sooner, pack_after=F("pack_after") - sooner
    )


def wait_for_jobs() -> None:
    eventually(lambda: not Job.objects.filter(due_at__lt=_soon()).exists(), _PATIENCE_S)


def drain(server: Running) -> None:
    unpacked = Game.objects.filter(ended_at__isnull=False, pack_after__lt=_soon())
    eventually(lambda: not unpacked.exists(), _PATIENCE_S)
    for _ in range(2):  # One job's end may be followed by another.
        wait_for_jobs()
        server.wait_until_idle()


def _soon() -> datetime:
    return timezone.now() + timedelta(minutes=1)
