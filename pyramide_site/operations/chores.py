"""What the site does once a day: a backup and, if asked for, pruning."""

import shutil
from datetime import datetime
from io import StringIO
from typing import ClassVar

from django.conf import settings
from django.core.management import call_command
from django.utils import timezone

from leaderboard.models import Daily
from players.models import Player
from pyramide_site.operations import backups, status
from pyramide_site.operations.status import day_of
from realtime import processes
from storage import jobs
from storage.models import Chore


class DailyChore(jobs.Task):
    queue = jobs.Queue.CHORES
    check_every_s = 60
    name: ClassVar[str]

    def is_wanted(self) -> bool:
        raise NotImplementedError

    def do(self) -> None:
        raise NotImplementedError

    def due(self) -> list[str]:
        done_at = Chore.objects.filter(name=self.name).values_list("done_at", flat=True).first()
        is_done = done_at is not None and day_of(done_at) == day_of(timezone.now())
        return ["daily"] if not is_done and self.is_wanted() else []

    def work(self, argument: str) -> datetime | None:
        if not self.due():
            return None  # Another process had just finished when this one asked.
        began_at = timezone.now()
        try:
            self.do()
        except Exception as error:
            Chore.objects.update_or_create(name=self.name, defaults={"failure": str(error)})
            raise
        return began_at

    def store(self, argument: str, result: datetime | None) -> None:
        if result:
            done = {"done_at": result, "failure": ""}
            Chore.objects.update_or_create(name=self.name, defaults=done)


class BackUp(DailyChore):
    name = status.BACKUP

    def is_wanted(self) -> bool:
        return bool(settings.BACKUPS_KEPT) and (Player.objects.exists() or Daily.objects.exists())

    def do(self) -> None:
        path = status.daily_backup_of(day_of(timezone.now()))
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for draft in path.parent.glob(backups.draft_prefix(status.daily_backup_of("*")) + "*"):
            shutil.rmtree(draft)  # Left by a process that was killed.
        # A backup that filled the disk would stop the games too.
        if shortage := status.shortage_in(path.parent):
            raise OSError(shortage)
        processes.run_apart(backups.write_checked, path)
        for old in status.daily_backups()[: -settings.BACKUPS_KEPT]:
            old.unlink()


class Prune(DailyChore):
    name = "prune"

    def is_wanted(self) -> bool:
        # After the backup, so that one holds what is about to go.
        return bool(settings.PRUNE_DAILY) and not BackUp().due()

    def do(self) -> None:
        processes.run_apart(_prune)


def _prune() -> None:
    call_command("prune", stdout=StringIO())
