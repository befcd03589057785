import logging
import os
import threading
import time
from argparse import ArgumentParser
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from filelock import FileLock

from pyramide_site.config import environment
from pyramide_site.management import SiteCommand
from pyramide_site.operations import backup_files, restoring, schema
from pyramide_site.serving.server import SERVERS, listen, run, supervise
from pyramide_site.web import static_files
from realtime import links
from realtime.links import network_addresses

logger = logging.getLogger(__name__)

EVERY_ADDRESS = ("0.0.0.0", "::")


class Command(SiteCommand):
    help = "Sets up the data folder and serves the site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves the whole network")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free one")
        parser.add_argument("--workers", type=int, default=1, help="more than one needs REDIS_URL")
        parser.add_argument("--server", choices=SERVERS, default=SERVERS[0])

    def handle(
        self, *args: Any, host: str, port: int, workers: int, server: str, **options: Any
    ) -> None:
        if server == "uvicorn" and not find_spec("uvicorn"):
            raise CommandError(
                "uvicorn is not installed. Get it with `pip install 'pyramidekabale[uvicorn]'`, or "
                "in a checkout with `.venv/bin/pip install '.[uvicorn]'`."
            )
        _check_workers(workers)
        listener = listen(host, port)
        is_new, was_migrated = _prepare()
        _allow_host(host)
        self._announce(host, listener.getsockname()[1], is_new=is_new)
        if was_migrated:
            logger.info("Migrated the database")
        if file := schema.sqlite_file():
            threading.Thread(target=_exit_when_gone, args=[file], daemon=True).start()
        if workers > 1:
            supervise(listener, server, workers)
        else:
            run(listener, server)

    def _announce(self, host: str, port: int, *, is_new: bool) -> None:
        is_shared = host in EVERY_ADDRESS
        own = "127.0.0.1" if is_shared else _in_url(host)
        data = f"{'a new site, with its ' if is_new else ''}data in {settings.DATA_DIR}"
        self.stdout.write(f"Pyramidekabale is at http://{own}:{port}/ ({data})")
        if is_shared and not settings.HTTPS:
            for address in network_addresses():
                self.stdout.write(f"Share this address on your network: http://{address}:{port}/")
        if settings.CAN_SEND_MAIL and not settings.SITE_URL and "*" in settings.ALLOWED_HOSTS:
            self.stdout.write(f"Mail needs the site's address. {links.HOW_TO_SET_SITE_URL}")
        self.stdout.flush()


def _check_workers(count: int) -> None:
    if count < 1:
        raise CommandError("--workers must be 1 or more.")
    if count > 1 and not settings.REDIS_URL:
        raise CommandError(
            "More than one worker needs Redis, or a result won on one would never reach the "
            "players on another. Set REDIS_URL, or leave out --workers."
        )


def _prepare() -> tuple[bool, bool]:
    """Returns whether the site is new, and whether the database was migrated."""
    if schema.is_missing():
        schema.refuse_lost_site()  # Before connecting, which would make the file.
    with schema.exclusively():
        schema.refuse_lost_site()
        is_new = not schema.has_site()
        was_migrated = schema.update()
        backup_files.note_site()
    connection.close()
    with FileLock(settings.DATA_DIR / "static.lock"):
        static_files.collect()
    return is_new, was_migrated


def _exit_when_gone(database: Path) -> None:
    """SQLite would go on writing to a deleted file, and every move from then on would be lost."""
    opened = database.stat()
    with suppress(FileNotFoundError):
        while os.path.samestat(opened, database.stat()):
            time.sleep(1)
    logger.critical("Stopping, since %s has been deleted or replaced. Start again.", database)
    try:
        restoring.set_aside(database, "-wal", "-shm")  # They would ruin a file put in its place.
    finally:
        os._exit(1)  # Closing its connections would checkpoint, and delete a later WAL.


def _allow_host(host: str) -> None:
    """An office reaches the machine by any of its names and addresses."""
    if not environment.hosts():
        settings.ALLOWED_HOSTS.append("*" if host in EVERY_ADDRESS else _in_url(host))
        os.environ["ALLOWED_HOSTS"] = ",".join(settings.ALLOWED_HOSTS)  # For the workers.


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
