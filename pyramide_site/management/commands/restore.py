from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError

from pyramide_site.management import SiteCommand
from pyramide_site.operations import restoring


class Command(SiteCommand):
    help = (
        "Replaces the whole site with a backup, after backing up what is there. Safe while serving."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            kept = restoring.restore(file)
        except (OSError, DatabaseError) as error:
            raise CommandError(f"Can't restore {file}: {error}. Nothing changed.") from None
        if kept:
            self.stdout.write(f"What was there is in {kept}, for {settings.BACKUP_DAYS - 1} days.")
        self.stdout.write(f"Restored {file}.")
