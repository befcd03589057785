"""daphne on a port that is already open. Importing this installs its event loop."""

import gc
import socket
import sys
from contextlib import suppress
from typing import Any

from daphne.server import Server
from django.conf import settings
from django.core.management import CommandError
from prometheus_client import start_http_server
from twisted.internet import reactor

from game import solving
from leaderboard import preparing
from pyramide_site.serving.sockets import GuardedSocket
from pyramide_site.sqlite.checkpoints import keep_checkpointing
from realtime.presence import presence


class SharedPortServer(Server):
    def __init__(self, application: Any, listener: socket.socket) -> None:
        # daphne insists on an endpoint, but its own for an open socket can't do IPv6.
        super().__init__(application, endpoints=["adopted"], ready_callable=self._adopt)
        self.endpoints = []
        self._listener = listener

    def _adopt(self) -> None:
        self.ws_factory.protocol = GuardedSocket
        self._listener.setblocking(False)
        reactor.callLater(0, presence.listen)  # Its reports are how the others notice lost pushes.
        reactor.adoptStreamPort(self._listener.fileno(), self._listener.family, self.http_factory)


def run(listener: socket.socket, worker: int = 0) -> None:
    from pyramide_site.asgi import application  # It lists the static files, so not before now.

    _allow_many_sockets()
    if settings.METRICS_PORT:
        _serve_metrics(settings.METRICS_PORT + worker)
    preparing.keep_prepared()
    keep_checkpointing()
    _tune_the_interpreter()
    SharedPortServer(application, listener).run()
    for pool in solving.POOLS:
        pool.close()


def _tune_the_interpreter() -> None:
    # The event loop gives up the interpreter at every read and write. While a page is being
    # drawn, it would wait 5 ms each time to get it back.
    sys.setswitchinterval(0.001)
    # A collection stops everything. Young ones are kept to a few milliseconds, and full ones,
    # which visit every socket's objects, to one in some minutes on a busy server.
    gc.collect()
    gc.freeze()
    gc.set_threshold(500, 1, 10_000)


def _serve_metrics(port: int) -> None:
    try:
        start_http_server(port, settings.METRICS_HOST)
    except OSError as error:
        raise CommandError(
            f"Can't serve metrics on port {port}: {error}. Choose another PYRAMIDE_METRICS_PORT."
        ) from None


def _allow_many_sockets() -> None:
    """The usual soft limit is 1,024 files, and daphne runs out of them without a word."""
    if sys.platform != "win32":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
