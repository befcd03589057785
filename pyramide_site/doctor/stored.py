"""Checks of the database, and of what it says about the site's own work."""

import time
from collections.abc import Iterator
from datetime import date, timedelta

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.db.models import Count
from django.utils import timezone

from game.models import Game
from leaderboard.dailies import days
from leaderboard.models import Daily
from pyramide_site.doctor.findings import Finding, about_clock, advice, fine, problem, quoted
from pyramide_site.operations import backup_files, backups, identity, schema, status
from storage import jobs, sql
from storage.models import Job

STALLED_AFTER = timedelta(minutes=15)
OLDEST_BACKUP = timedelta(days=2)
KEEP_SERVING = "Start `pyramidekabale serve`, which does the jobs. If it is running, read its log."


def check_database() -> Finding:
    """The other checks here need this one to be fine."""
    if (file := schema.sqlite_file()) and not file.exists():
        return _no_site()
    if fault := schema.fault_of_connection():
        return _problem_of(fault)
    if file and not schema.is_whole():
        return problem("It is damaged.", "Stop the server, and run `pyramidekabale restore`.")
    found = schema.Schema()
    if found.is_empty or identity.fault_of_loss():
        return _no_site()
    if fault := schema.fault_of_writing():
        return _problem_of(fault)
    if found.is_ahead:
        return problem("It is from a newer version.", "Install that version.")
    if found.is_behind:
        return problem(
            "Migrations are waiting.", "Restart `pyramidekabale serve`, which runs them."
        )
    size = status.megabytes(status.disk_use().database)
    return fine(f"{connection.display_name} answers, holds {size}, and is migrated.")


def _problem_of(fault: schema.Fault) -> Finding:
    return problem(f"It {quoted(fault.reason)}.", fault.fix)


def _no_site() -> Finding:
    if fault := identity.fault_of_loss():
        return _problem_of(fault)
    return advice(
        f"No site has been served from {settings.DATA_DIR} yet.",
        "Run `pyramidekabale serve`, or give the --data-dir that the site is served with.",
    )


def check_clocks() -> Iterator[Finding]:
    if connection.vendor == "postgresql":
        ((now,),) = sql.fetch("SELECT clock_timestamp()")
        yield about_clock("the database's", time.time() - now.timestamp())
    latest = Game.objects.order_by("pk").values_list("created_at", flat=True).last()
    if latest and latest > timezone.now() + timedelta(minutes=1):  # A race begins seconds ahead.
        yield about_clock("the latest game's", (timezone.now() - latest).total_seconds())
    else:
        yield fine(f"It is {timezone.localtime():%H:%M on %Y-%m-%d} in {settings.TIME_ZONE}.")


def check_jobs() -> Iterator[Finding]:
    failed = jobs.failed().values_list("task", "failure").annotate(Count("pk"))
    for task, failure, count in failed:
        yield problem(
            f"{count} of the kind “{task}” failed with {failure}.",
            "Mend the cause, which is in the server's log. They are tried again within an hour.",
        )
    if stalled := Job.objects.filter(due_at__lt=timezone.now() - STALLED_AFTER).count():
        yield problem(f"{stalled} have been stalled for over 15 minutes.", KEEP_SERVING)
    elif not failed:
        yield fine(f"None has failed or stalled, and {Job.objects.count()} are waiting.")


def check_dailies() -> Iterator[Finding]:
    today, wanted = days.today(), settings.DAYS_PREPARED
    prepared = Daily.objects.filter(day__gte=today).count()
    if not wanted:
        yield advice("Each day's first player waits for the deal.", "Unset PYRAMIDE_DAYS_PREPARED.")
    elif prepared >= wanted:
        yield fine(f"{prepared} are dealt, from today on.")
    else:
        has_run_out = not prepared and wanted > 1 and Daily.objects.exists()
        report = problem if has_run_out else advice
        yield report(f"{prepared} of the coming {wanted} are dealt.", KEEP_SERVING)


def check_backups() -> Iterator[Finding]:
    if left := backup_files.of_earlier_sites():
        yield advice(
            f"{len(left)} are of a site that was here before, such as {left[-1]}.",
            "Delete them once they aren't needed. They hold its players' data, and never expire.",
        )
    if not settings.BACKUPS_KEPT:
        yield advice("The site makes none.", "Unset PYRAMIDE_BACKUPS_KEPT, or make your own.")
        return
    last, folder = status.last_backup(), settings.BACKUP_DIR
    make_room = f"Free some space, or see that PYRAMIDE_BACKUP_DIR ({folder}) can be written."
    if last.failure:
        yield problem(f"The last one failed: {quoted(last.failure)}.", make_room)
    elif folder.is_dir() and (shortage := status.shortage_in(folder)):
        yield problem(shortage, make_room)
    if last.done_at is None:
        yield advice("There is none yet.", "Keep the site serving for a few minutes.")
        return
    made = f"The latest was made at {timezone.localtime(last.done_at):%H:%M on %Y-%m-%d}."
    is_old = timezone.now() - last.done_at > OLDEST_BACKUP
    yield problem(made, KEEP_SERVING) if is_old else fine(made)
    yield _check_file(status.day_of(last.done_at))


def _check_file(day: date) -> Finding:
    path = backup_files.daily_of(day) or backup_files.daily_path(day)
    by_hand = f"again with `pyramidekabale backup {path}`."
    if not path.exists():
        return problem(f"{path} is missing.", f"Let all hosts share that folder. Make it {by_hand}")
    try:
        backups.check(path)
    except CommandError:
        return problem(f"{path} doesn't open.", f"Check the disk. Delete it, and make it {by_hand}")
    return fine(f"It opens, and {path.parent} holds {len(backup_files.own_dailies())}.")
