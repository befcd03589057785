import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connections

from pyramide_site import environment, static_files

BACKLOG = 2048  # daphne's own 50 would turn away midnight's crowd.
_EVERY_ADDRESS = ("0.0.0.0", "::")


class Command(BaseCommand):
    help = "Sets up the data folder and serves the site with daphne."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="address to listen on")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free one")
        # Read by cli.main, before the settings load.
        parser.add_argument("--data-dir", help="where everything is stored (default: ./data)")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        listener = _listen(host, port)
        call_command("migrate", interactive=False, verbosity=0)
        connections.close_all()
        static_files.collect()
        if not environment.words("ALLOWED_HOSTS"):
            settings.ALLOWED_HOSTS.append("*" if host in _EVERY_ADDRESS else _in_url(host))
        address = f"http://{_in_url(host)}:{listener.getsockname()[1]}/"
        self.stdout.write(f"Pyramidekabale is at {address} (data in {settings.DATA_DIR})")
        self.stdout.flush()
        _run_daphne(listener)


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except (OSError, OverflowError) as error:
        raise CommandError(
            f"Can't listen on {host}, port {port}: {error}. Choose another --host or --port."
        ) from None


def _run_daphne(listener: socket.socket) -> None:
    # Importing daphne installs its event loop, which no other command should get.
    from daphne.server import Server

    from pyramide_site.asgi import application

    listener.setblocking(False)
    Server(application, endpoints=[f"fd:fileno={listener.detach()}"]).run()
