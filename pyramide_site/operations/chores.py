"""What the site does once a day: a backup, the expiry of old ones and, if asked for, pruning."""

import time
from datetime import datetime
from functools import partial
from io import StringIO

from django.conf import settings
from django.core.management import call_command
from django.utils import timezone

from leaderboard.models import Daily
from players.models import Player
from pyramide_site.operations import backup_files, backups
from pyramide_site.operations.backups import day_of
from realtime import processes
from storage import jobs
from storage.models import Chore


class DailyChore(jobs.Task):
    queue = jobs.Queue.CHORES
    check_every_s = 60
    needs_steady_clock = True

    def is_wanted(self) -> bool:
        raise NotImplementedError

    def do(self) -> None:
        raise NotImplementedError

    def due(self) -> list[str]:
        done_at = Chore.named(self.name).done_at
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
    name = backups.BACKUP

    def is_wanted(self) -> bool:
        return bool(settings.BACKUPS_KEPT) and (Player.objects.exists() or Daily.objects.exists())

    def do(self) -> None:
        day = day_of(timezone.now())
        if backup_files.daily_of(day):
            return  # The site has been restored to a moment before it, and must not replace it.
        path = backup_files.daily_path(day)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        drafts = f".{backup_files.daily_path('*').name}{backup_files.DRAFT}*"
        backup_files.delete(path.parent.glob(drafts))  # Left by a process that was killed.
        backups.require_room_in(path.parent)
        processes.run_apart(backups.write, path)
        backup_files.rotate(path)


class ExpireBackups(jobs.Task):
    """Whether or not daily ones are made. Every host asks, since each has backups of its own."""

    name = "expire backups"
    queue = jobs.Queue.CHORES
    check_every_s = 60
    needs_steady_clock = True

    def __init__(self) -> None:
        self._began = time.monotonic()

    def due(self) -> list[str]:
        # A site that has been off for long has a day to make a backup before its last ones go.
        is_awaited = time.monotonic() < self._began + 24 * 3600 and BackUp().due()
        return ["old"] if not is_awaited and backup_files.expired() else []

    def work(self, argument: str) -> None:
        backup_files.delete(backup_files.expired())


class Prune(DailyChore):
    name = "prune"

    def is_wanted(self) -> bool:
        # After the backup, so that one holds what is about to go.
        return bool(settings.PRUNE_DAILY) and not BackUp().due()

    def do(self) -> None:
        processes.run_apart(partial(call_command, "prune", stdout=StringIO()))
