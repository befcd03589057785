from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from django.core.management import CommandError
from django.db import DatabaseError

from pyramide_site.doctor import checks, launch, visit
from pyramide_site.doctor.checks import Finding, problem, quoted
from pyramide_site.management import SiteCommand
from pyramide_site.operations.schema import Fault


class Command(SiteCommand):
    help = "Checks the site, and names the fix for each finding. Advice alone is no failure."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--url", help="also visit the site there, as a browser would")

    def handle(self, *args: Any, url: str | None, **options: Any) -> None:
        self._verdicts: list[str] = []
        self._report("Settings", checks.check_settings())
        self._report("Data folder", checks.check_data_folder())
        self._report("Redis", checks.check_redis())
        self._report("Mail", checks.check_mail())
        self._report("Database", checks.check_database())
        if self._verdicts[-1] == "ok":
            self._report("Clocks", checks.check_clocks())
            self._report("Jobs", checks.check_jobs())
            self._report("Dailies", checks.check_dailies())
            self._report("Backups", checks.check_backups())
        self._report("Launch", launch.check_launch())
        if url:
            address = url.strip() if "://" in url else f"http://{url.strip()}"
            self._report("Visit", visit.check_url(address))
        if problems := self._verdicts.count("PROBLEM"):
            raise CommandError(f"{problems} {'thing is' if problems == 1 else 'things are'} wrong.")
        self.stdout.write("Nothing is wrong.")

    def _report(self, subject: str, check: Iterator[Finding]) -> None:
        found: list[Finding] = []
        try:
            found.extend(check)
        except Fault as fault:
            found.append(problem(f"It {quoted(fault.reason)}.", fault.fix))
        except (OSError, DatabaseError) as error:
            fix = "Run this as the user who serves the site, and see that the disk has room."
            found.append(problem(f"It can't be checked: {quoted(error)}.", fix))
        for verdict, text, fix in found:
            self._verdicts.append(verdict)
            self.stdout.write(f"{verdict:<8}{subject}: {text}")
            if fix:
                self.stdout.write(f"{'':<8}Fix: {fix}")
