from typing import Any

from django.conf import settings
from django.core.management import CommandError

from pyramide_site.management import SiteCommand
from pyramide_site.operations import backup_files, restoring, schema


class Command(SiteCommand):
    help = "Makes an empty site where one has been lost. The old backups are left alone."

    def handle(self, *args: Any, **options: Any) -> None:
        restoring.set_aside_if_damaged()
        with schema.exclusively():
            if schema.has_site():
                raise CommandError(
                    "The database holds a site, so nothing changed. To have a new one beside it, "
                    "give another --data-dir or DATABASE_URL."
                )
            backup_files.disown_all()
            schema.update()
            backup_files.note_site()
        self.stdout.write(f"Made a new site in {settings.DATA_DIR}. Any old backups are untouched.")
