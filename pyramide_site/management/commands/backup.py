from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError

from pyramide_site.management import SiteCommand
from pyramide_site.operations import backups, schema


class Command(SiteCommand):
    help = "Writes the whole site to one file. Safe while serving."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if (own := schema.sqlite_file()) and file.resolve() == own.resolve():
            raise CommandError(f"{file} is the site's own database. Name another file.")
        schema.connect()
        schema.refuse_lost_site()
        if schema.Schema().is_empty:
            raise CommandError(
                f"There is no site to back up in {settings.DATA_DIR}. "
                "Give the --data-dir or DATABASE_URL that it is served with."
            )
        try:
            backups.write(file)
        except (OSError, DatabaseError) as error:
            raise CommandError(f"Can't write {file}: {error}") from None
        self.stdout.write(f"Wrote {file}.")
