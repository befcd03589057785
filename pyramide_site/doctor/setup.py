"""Checks of the settings, the data folder, Redis and mail. They need no database."""

import stat
import time
from collections.abc import Iterator
from urllib.parse import urlsplit

import redis
from django.conf import settings
from django.core import mail
from django.http.request import validate_host

from players.account import mail_links
from pyramide_site.config import environment
from pyramide_site.doctor.findings import Finding, about_clock, advice, fine, problem, quoted
from pyramide_site.operations import status

PATIENCE_S = 3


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
    if not settings.CONTACT:
        yield advice("Players aren't told who runs the site.", "Set PYRAMIDE_CONTACT.")


def check_data_folder() -> Iterator[Finding]:
    folder = settings.DATA_DIR
    if shortage := status.shortage_in(folder, database_size=0):
        yield problem(shortage, "Free some space. No move can be stored on a full disk.")
    else:
        yield fine(
            f"{folder} can be written, and has {status.megabytes(status.free_in(folder))} free."
        )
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
        yield advice("Players can't reset their own passwords.", "Set PYRAMIDE_SMTP_URL.")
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
        yield advice("Under `--host 0.0.0.0`, no link can be sent.", mail_links.HOW_TO_CONFIGURE)
