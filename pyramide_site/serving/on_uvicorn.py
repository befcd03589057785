"""uvicorn, set to the same limits as daphne."""

import asyncio
import signal
import socket
from typing import cast

import uvicorn
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from pyramide_site import asgi
from pyramide_site.serving.server import BACKLOG, LARGEST_FRAME, MOST_UNSENT_BYTES


class GuardedSocket(WebSocketsSansIOProtocol):
    """Drops a peer that stops reading."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        cast(asyncio.Transport, transport).set_write_buffer_limits(MOST_UNSENT_BYTES)

    def pause_writing(self) -> None:
        self.transport.abort()


def serve(listener: socket.socket) -> None:
    config = uvicorn.Config(
        asgi.application,
        http="h11",  # httptools puts no limit on a request's headers.
        ws=GuardedSocket,
        ws_max_size=LARGEST_FRAME,
        ws_ping_timeout=30,
        ws_per_message_deflate=False,  # As on daphne. It costs memory for every socket.
        backlog=BACKLOG,
        timeout_keep_alive=60,
        timeout_graceful_shutdown=3,
        proxy_headers=False,  # The application knows which proxies to trust.
        log_config=None,
        access_log=False,
    )
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, signal.SIG_IGN)  # uvicorn handles it, and then raises it again.
    uvicorn.Server(config).run([listener])
