"""Checks of the settings, the services, the database and the site's own work."""

import os
import shutil
import stat
import time
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial
from typing import Literal, NamedTuple
from urllib.parse import unquote, urlsplit

import redis
from django.conf import settings
from django.core import mail
from django.core.management import CommandError
from django.db import connection
from django.db.models import Count
from django.http.request import validate_host
from django.utils import timezone

from game.models import Game
from leaderboard.dailies import days
from leaderboard.models import Daily
from pyramide_site.config import environment, logs
from pyramide_site.operations import backup_files, backups, schema
from realtime import links
from storage import jobs, sql
from storage.models import Chore, Job

MOST_SKEW_S = 2
PATIENCE_S = 3
STALLED_AFTER = timedelta(minutes=15)
OLDEST_BACKUP = timedelta(days=2)
KEEP_SERVING = "Start `pyramidekabale serve`, which does the jobs. If it is running, read its log."


class Finding(NamedTuple):
    verdict: Literal["ok", "advice", "PROBLEM"]
    text: str
    fix: str = ""


fine = partial(Finding, "ok")
advice = partial(Finding, "advice")
problem = partial(Finding, "PROBLEM")


def about_clock(whose: str, ahead_s: float, most_s: float = MOST_SKEW_S) -> Finding:
    if abs(ahead_s) <= most_s:
        return fine(f"This machine's clock agrees with {whose}.")
    return problem(
        f"This machine's clock is {abs(ahead_s):.0f} s from {whose}.",
        "Turn on network time on every host, as with `timedatectl set-ntp true`.",
    )


def quoted(error: object) -> str:
    """Another program's words, on one line and without any secret that they may repeat."""
    text = logs.masked(" ".join(str(error).split()))
    secrets = (
        settings.SECRET_KEY,
        settings.DATABASES["default"].get("PASSWORD"),
        os.environ.get("PGPASSWORD"),
        unquote(urlsplit(settings.REDIS_URL).password or ""),
        settings.EMAIL_HOST_PASSWORD,
    )
    for secret in filter(None, secrets):
        text = text.replace(str(secret), "[hidden]")
    return text.removesuffix(".")


def check_settings() -> Iterator[Finding]:
    yield fine("Every setting can be read.")  # Or the command would not have started.
    if settings.DEBUG:
        report = problem if settings.HTTPS else advice
        yield report("Visitors are shown tracebacks.", "Unset PYRAMIDE_DEBUG.")
    if any(network.prefixlen == 0 for network in settings.TRUSTED_PROXIES):
        yield advice(
            "Anybody is trusted as a proxy, and so can dodge the limits.",
            "Set PYRAMIDE_TRUSTED_PROXIES to your proxy's own address.",
        )
    name = urlsplit(settings.SITE_URL).hostname
    if name and environment.hosts() and not validate_host(name, settings.ALLOWED_HOSTS):
        yield problem(f"Shared links lead to {name}, which is refused.", "Add it to ALLOWED_HOSTS.")


def check_data_folder() -> Iterator[Finding]:
    folder = settings.DATA_DIR
    if shortage := backups.shortage_in(folder, database_size=0):
        yield problem(shortage, "Free some space. No move can be stored on a full disk.")
    else:
        free = backups.megabytes(shutil.disk_usage(folder).free)
        yield fine(f"{folder} can be written, and has {free} free.")
    if folder.stat().st_mode & stat.S_IROTH:
        yield advice("Other users of this machine can open it.", f"Run `chmod 700 {folder}`.")


def check_redis() -> Iterator[Finding]:
    if not settings.REDIS_URL:
        yield fine("It isn't used, so serve with one worker.")
        return
    timeouts = {"socket_connect_timeout": PATIENCE_S, "socket_timeout": PATIENCE_S}
    try:
        with redis.Redis.from_url(settings.REDIS_URL, **timeouts) as client:
            client.publish("pyramide:doctor", "")
            seconds, microseconds = client.time()
    except redis.RedisError as error:
        yield problem(f"It can't be used: {quoted(error)}.", "Start it, or correct REDIS_URL.")
    else:
        yield fine("It answers.")
        yield about_clock("Redis's", time.time() - seconds - microseconds / 1e6)


def check_mail() -> Iterator[Finding]:
    if not settings.CAN_SEND_MAIL:
        yield fine("It isn't used, so a forgotten password needs a recovery code, or you.")
        return
    server = f"{settings.EMAIL_HOST}, port {settings.EMAIL_PORT}"
    try:
        with mail.get_connection():
            pass  # Opening starts TLS and logs in.
    except OSError as error:
        yield problem(
            f"{server}, can't be used: {quoted(error)}.",
            "Correct the scheme, host, port, user and password in PYRAMIDE_SMTP_URL.",
        )
    else:
        yield fine(f"{server}, lets us in. Nothing was sent.")
    if not settings.SITE_URL and (not environment.hosts() or "*" in settings.ALLOWED_HOSTS):
        yield advice("Under `--host 0.0.0.0`, no link can be sent.", links.HOW_TO_SET_SITE_URL)


def check_database() -> Iterator[Finding]:
    """The checks that follow need this one to be fine."""
    if not schema.is_missing():
        schema.connect(patience_s=0)
        if schema.sqlite_file() and not schema.is_whole():
            raise schema.Fault("is damaged", "Stop the server, and run `pyramidekabale restore`.")
    schema.refuse_lost_site()
    if schema.is_missing() or (found := schema.Schema()).is_empty:
        yield advice(
            f"No site has been served from {settings.DATA_DIR} yet.",
            "Run `pyramidekabale serve`, or give the --data-dir that the site is served with.",
        )
        return
    schema.require_writable()
    if found.is_ahead:
        yield problem("It is from a newer version.", "Install that version.")
    elif found.is_behind:
        yield problem("Migrations are waiting.", "Restart `pyramidekabale serve`, which runs them.")
    else:
        size = backups.megabytes(backups.disk_use().database)
        yield fine(f"{connection.display_name} answers, holds {size}, and is migrated.")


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
    if left := backup_files.left_behind():
        yield advice(
            f"{len(left)} were left in {left[0].parent}, where they never expire.",
            f"Move them to {settings.BACKUP_DIR}, or delete them.",
        )
    if not settings.BACKUPS_KEPT:
        yield advice("The site makes none.", "Unset PYRAMIDE_BACKUPS_KEPT, or make your own.")
        return
    last, folder = Chore.named(backups.BACKUP), settings.BACKUP_DIR
    make_room = f"Free some space, or see that PYRAMIDE_BACKUP_DIR ({folder}) can be written."
    if last.failure:
        yield problem(f"The last one failed: {quoted(last.failure)}.", make_room)
    elif folder.is_dir() and (shortage := backups.shortage_in(folder)):
        yield problem(shortage, make_room)
    if last.done_at is None:
        yield advice("There is none yet.", "Keep the site serving for a few minutes.")
        return
    made = f"The latest was made at {timezone.localtime(last.done_at):%H:%M on %Y-%m-%d}."
    is_old = timezone.now() - last.done_at > OLDEST_BACKUP
    yield problem(made, KEEP_SERVING) if is_old else fine(made)
    yield _check_file(backups.day_of(last.done_at))


def _check_file(day: date) -> Finding:
    path = backup_files.daily_of(day) or backup_files.daily_path(day)
    by_hand = f"again with `pyramidekabale backup {path}`."
    if not path.exists():
        return problem(f"{path} is missing.", f"Let all hosts share that folder. Make it {by_hand}")
    try:
        with backups.connected(backups.FILE, path):
            backups.checked_schema(path)
    except CommandError:
        return problem(f"{path} doesn't open.", f"Check the disk. Delete it, and make it {by_hand}")
    return fine(f"It opens, and {path.parent} holds {len(backup_files.own_dailies())}.")
