"""daphne, with the back-pressure that it lacks. Importing this installs its event loop."""

import socket
import sys
from contextlib import suppress
from typing import Any

from autobahn.exception import Disconnected
from daphne.server import Server
from daphne.ws_protocol import WebSocketProtocol
from django.conf import settings
from django.core.management import CommandError
from prometheus_client import start_http_server
from twisted.internet import reactor

from game import solving
from leaderboard import preparing
from realtime import limits

# A whole board or a page of standings is a tenth of this.
MOST_UNSENT_BYTES = 256 * 1024


class GuardedSocket(WebSocketProtocol):
    """Drops a peer that stops reading, or that writes far faster than its consumer can answer."""

    transport: Any

    def onOpen(self) -> None:
        super().onOpen()
        self.transport.bufferSize = MOST_UNSENT_BYTES
        self.transport.unregisterProducer()
        self.transport.registerProducer(self, streaming=True)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        longest = limits.MESSAGE_SIZE.most
        if self.application_queue.qsize() > 10 * limits.MESSAGE_BURST.most:
            self.transport.abortConnection()
        elif len(payload) > longest:
            super().onMessage(payload[: longest + 1], True)  # Enough for the consumer to refuse.
        else:
            super().onMessage(payload, isBinary)

    def serverSend(self, content: str | bytes, binary: bool = False) -> None:
        # The consumer learns of a close a moment after it happens, and may still be answering.
        with suppress(Disconnected):
            super().serverSend(content, binary)

    def pauseProducing(self) -> None:
        self.transport.abortConnection()

    def resumeProducing(self) -> None:
        """Never paused, only dropped."""

    def stopProducing(self) -> None:
        """The connection is closing anyway."""


class SharedPortServer(Server):
    def __init__(self, application: Any, listener: socket.socket) -> None:
        # daphne insists on an endpoint, but its own for an open socket can't do IPv6.
        super().__init__(application, endpoints=["adopted"], ready_callable=self._adopt)
        self.endpoints = []
        self._listener = listener

    def _adopt(self) -> None:
        self.ws_factory.protocol = GuardedSocket
        self._listener.setblocking(False)
        reactor.adoptStreamPort(self._listener.fileno(), self._listener.family, self.http_factory)


def run(listener: socket.socket, worker: int = 0) -> None:
    from pyramide_site.asgi import application  # It lists the static files, so not before now.

    _allow_many_sockets()
    if settings.METRICS_PORT:
        _serve_metrics(settings.METRICS_PORT + worker)
    preparing.keep_prepared()
    SharedPortServer(application, listener).run()
    for pool in solving.POOLS:
        pool.close()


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
