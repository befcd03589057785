from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import DatabaseError

from leaderboard.ranking.feed import STANDINGS_CHANGED
from players.models import Player
from pyramide_site.management import SiteCommand
from pyramide_site.operations import backups, schema
from realtime.hub import hub


class Command(SiteCommand):
    help = (
        "Replaces the whole site with a backup, after backing up what is there. Safe while serving."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            self._restore(file)
        except (OSError, DatabaseError) as error:
            raise CommandError(f"Can't restore {file}: {error}. Nothing changed.") from None
        hub.publish_from_thread(STANDINGS_CHANGED)
        self.stdout.write(f"Restored {file}.")

    def _restore(self, file: Path) -> None:
        # Checked first, so that a wrong file leaves nothing behind.
        with backups.opened(file):
            backups.set_aside_if_damaged()
            with schema.exclusively():
                backups.update_schema()
                if Player.objects.exists():
                    kept = backups.write_automatic("before-restoring")
                    self.stdout.write(f"What was there is in {kept}.")
                backups.load()
