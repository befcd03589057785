"""daphne, with what it lacks: back-pressure, and a cap on a request's body."""

import asyncio
import socket
from contextlib import suppress
from typing import Any

from autobahn.exception import Disconnected
from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.server import Server  # Installs Twisted's asyncio reactor, if there is none.
from daphne.ws_protocol import WebSocketProtocol
from twisted.internet import reactor

from pyramide_site import asgi
from pyramide_site.serving.server import LARGEST_FRAME, MOST_UNSENT_BYTES
from pyramide_site.web import early_responses
from realtime import limits


class GuardedRequest(WebRequest):
    """daphne would read a whole body unasked, and buffer a whole response for a slow reader."""

    transport: Any
    received, is_refused = 0, False
    has_room: asyncio.Event | None = None

    def gotLength(self, length: int | None) -> None:
        super().gotLength(0)  # Kept in memory, however it is sent.
        self._check(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        self.received += len(data)
        self._check(self.received)
        if not self.is_refused:
            super().handleContentChunk(data)

    def requestReceived(self, command: bytes, path: bytes, version: bytes) -> None:
        if self.is_refused:
            self.loseConnection()
        else:
            super().requestReceived(command, path, version)

    def _check(self, size: int) -> None:
        if size > early_responses.LARGEST_BODY and not self.is_refused:
            self.is_refused = True
            self.requestHeaders.removeHeader(b"expect")  # Or Twisted would ask for the body.
            headers = [(name.lower(), v[0]) for name, v in self.requestHeaders.getAllRawHeaders()]
            page = early_responses.too_large(headers).serialize()
            self.transport.write(b"HTTP/1.1 413 Content Too Large\r\n" + page)
            asyncio.get_event_loop().call_later(
                early_responses.DISCARD_S, self.transport.abortConnection
            )

    async def wait_for_room(self) -> None:
        if self.has_room is None:
            self.has_room = asyncio.Event()
            self.has_room.set()
            self.registerProducer(self, streaming=True)
            self.notifyFinish().addBoth(lambda _: self.resumeProducing())
        await self.has_room.wait()

    def finish(self) -> None:
        if self.producer:
            self.unregisterProducer()
        super().finish()

    def pauseProducing(self) -> None:
        if self.has_room:
            self.has_room.clear()

    def resumeProducing(self) -> None:
        if self.has_room:
            self.has_room.set()

    stopProducing = resumeProducing


class PacedServer(Server):
    async def handle_reply(self, protocol: Any, message: Any) -> None:
        if message.get("more_body") and getattr(protocol, "channel", None):
            await protocol.wait_for_room()
        await super().handle_reply(protocol, message)


class GuardedFactory(HTTPFactory):
    def buildProtocol(self, addr: Any) -> Any:
        protocol = super().buildProtocol(addr)
        protocol.requestFactory = GuardedRequest
        return protocol


class GuardedSocket(WebSocketProtocol):
    """Drops a peer that stops reading, or that writes far faster than its consumer can answer."""

    transport: Any
    unsent = 0  # Counted only while Twisted's buffer is full.

    def onOpen(self) -> None:
        super().onOpen()
        self._longest, self._most_waiting = limits.MESSAGE_SIZE.most, 10 * limits.MESSAGE_BURST.most
        self.unregisterProducer()  # The HTTP channel that this began as.
        self.registerProducer(self, streaming=True)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        if self.application_queue.qsize() > self._most_waiting:
            self.dropConnection(abort=True)
        elif len(payload) > self._longest:
            super().onMessage(payload[: self._longest + 1], True)  # Enough to be refused.
        else:
            super().onMessage(payload, isBinary)

    def serverSend(self, content: str | bytes, binary: bool = False) -> None:
        if self.unsent:
            self.unsent += len(content)
        # The consumer learns of a close a moment after it happens, and may still be answering.
        with suppress(Disconnected):
            super().serverSend(content, binary)

    def pauseProducing(self) -> None:
        self.unsent = self.unsent or self.transport.bufferSize
        if self.unsent > MOST_UNSENT_BYTES:
            self.dropConnection(abort=True)

    def resumeProducing(self) -> None:
        self.unsent = 0

    def stopProducing(self) -> None:
        """The consumer hears of it through `onClose`."""


def serve(listener: socket.socket) -> None:
    def adopt() -> None:
        server.ws_factory.protocol = GuardedSocket
        listener.setblocking(False)
        reactor.adoptStreamPort(listener.fileno(), listener.family, GuardedFactory(server))
        asyncio.get_event_loop().call_soon(asgi.start_background_work)

    # daphne insists on an endpoint, but its own for an open socket can't do IPv6.
    server = PacedServer(
        asgi.application,
        endpoints=["adopted"],
        ready_callable=adopt,
        websocket_max_message_size=LARGEST_FRAME,
    )
    server.endpoints = []
    server.run()
