"""The work that a server still owes. It reads only what every commit's tables have."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from bench.harness.servers import Running
from game.models import Game
from storage.models import Job
from tests.support.waiting import eventually


def hasten_packing(by_s: float) -> None:
    """Ages the games that have ended, whose logs would otherwise be packed a minute later."""
    sooner = timedelta(seconds=by_s)
    Game.objects.filter(ended_at__isnull=False, pack_after__isnull=False).update(
        ended_at=F("ended_at") - sooner, pack_after=F("pack_after") - sooner
    )


def drain(server: Running, *, and_pack: bool = False) -> None:
    def is_drained() -> bool:
        soon = timezone.now() + timedelta(minutes=1)
        unpacked = Game.objects.filter(ended_at__isnull=False, pack_after__lt=soon)
        return not (
            Job.objects.filter(due_at__lt=soon).exists() or (and_pack and unpacked.exists())
        )

    for _ in range(2):  # One job's end may be followed by another.
        eventually(is_drained, patience=600)
        server.wait_until_idle()
