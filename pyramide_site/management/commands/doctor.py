from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from django.core.management import CommandError
from django.db import DatabaseError

from pyramide_site.doctor import setup, stored, visit
from pyramide_site.doctor.findings import Finding, Verdict, problem, quoted
from pyramide_site.management import SiteCommand

_OF_THE_SETUP = {
    "Settings": setup.check_settings,
    "Data folder": setup.check_data_folder,
    "Redis": setup.check_redis,
    "Mail": setup.check_mail,
}
_OF_WHAT_IS_STORED = {
    "Clocks": stored.check_clocks,
    "Jobs": stored.check_jobs,
    "Dailies": stored.check_dailies,
    "Backups": stored.check_backups,
}


class Command(SiteCommand):
    help = "Checks the site, and names the fix for each finding. Advice alone is no failure."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--url", help="also visit the site there, as a browser would")

    def handle(self, *args: Any, url: str | None, **options: Any) -> None:
        verdicts = [each for item in _OF_THE_SETUP.items() for each in self._run(*item)]
        verdicts += (database := self._run("Database", lambda: [stored.check_database()]))
        if database == [Verdict.FINE]:
            verdicts += [each for item in _OF_WHAT_IS_STORED.items() for each in self._run(*item)]
        if url:
            address = url.strip() if "://" in url else f"http://{url.strip()}"
            verdicts += self._run("Visit", partial(visit.check_url, address))
        if problems := verdicts.count(Verdict.PROBLEM):
            raise CommandError(f"{problems} {'thing is' if problems == 1 else 'things are'} wrong.")
        self.stdout.write("Nothing is wrong.")

    def _run(self, subject: str, check: Callable[[], Iterable[Finding]]) -> list[Verdict]:
        found: list[Finding] = []
        try:
            found.extend(check())
        except (OSError, DatabaseError) as error:
            fix = "Run this as the user who serves the site, and see that the disk has room."
            found.append(problem(f"It can't be checked: {quoted(error)}.", fix))
        for verdict, text, fix in found:
            self.stdout.write(f"{verdict.value:<8}{subject}: {text}")
            if fix:
                self.stdout.write(f"{'':<8}Fix: {fix}")
        return [each.verdict for each in found]
