"""daphne on a port that is already open. Importing this installs its event loop."""

import asyncio
import socket
import sys
from contextlib import suppress
from typing import Any

from daphne.server import Server
from django.conf import settings
from django.core.management import CommandError
from prometheus_client import start_http_server
from twisted.internet import reactor

from game.dealing import solver_pools
from leaderboard.dailies import preparing
from pyramide_site.serving.interpreter import Collector, share_fairly
from pyramide_site.serving.sockets import GuardedSocket
from realtime.presence import presence
from storage.sqlite import keep_checkpointing


class SharedPortServer(Server):
    def __init__(self, application: Any, listener: socket.socket) -> None:
        # daphne insists on an endpoint, but its own for an open socket can't do IPv6.
        super().__init__(application, endpoints=["adopted"], ready_callable=self._adopt)
        self.endpoints = []
        self._listener = listener
        self._collector = Collector()

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        if message["type"] == "websocket.send" and protocol.send_at_once(message.get("text")):
            return
        await super().handle_reply(protocol, message)

    def protocol_disconnected(self, protocol: Any) -> None:
        super().protocol_disconnected(protocol)
        self._collector.note_ended(len(self.connections))

    def _adopt(self) -> None:
        share_fairly()
        GuardedSocket.take_over(self.ws_factory)
        self._listener.setblocking(False)
        # Its regular reports are how the other processes notice a lost push.
        asyncio.get_event_loop().call_soon(presence.listen)
        reactor.adoptStreamPort(self._listener.fileno(), self._listener.family, self.http_factory)


def run(listener: socket.socket, worker: int = 0) -> None:
    from pyramide_site.asgi import application  # It lists the static files, so not before now.

    _allow_many_sockets()
    if settings.METRICS_PORT:
        _serve_metrics(settings.METRICS_PORT + worker)
    preparing.keep_prepared()
    keep_checkpointing()
    SharedPortServer(application, listener).run()
    for pool in solver_pools.POOLS:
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
