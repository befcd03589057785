"""daphne's websocket, with the back-pressure that it lacks and short cuts for the usual message.

Those take a fifth off a move. Whatever is at all unusual goes the long way, through autobahn.
"""

from contextlib import suppress
from typing import Any

from autobahn.exception import Disconnected
from daphne.ws_protocol import WebSocketProtocol

from pyramide_site.serving import frames
from realtime import limits

# A whole board or a page of standings is a tenth of this.
MOST_UNSENT_BYTES = 256 * 1024


class GuardedSocket(WebSocketProtocol):
    """Drops a peer that stops reading, or that writes far faster than its consumer can answer."""

    transport: Any

    def onOpen(self) -> None:
        super().onOpen()
        self._longest, self._most_waiting = limits.MESSAGE_SIZE.most, 10 * limits.MESSAGE_BURST.most
        self.transport.bufferSize = MOST_UNSENT_BYTES
        self.transport.unregisterProducer()
        self.transport.registerProducer(self, streaming=True)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        if self.application_queue.qsize() > self._most_waiting:
            self.transport.abortConnection()
        elif len(payload) > self._longest:
            super().onMessage(payload[: self._longest + 1], True)  # Enough to be refused.
        else:
            super().onMessage(payload, isBinary)

    def serverSend(self, content: str | bytes, binary: bool = False) -> None:
        # The consumer learns of a close a moment after it happens, and may still be answering.
        with suppress(Disconnected):
            payload = content.encode() if isinstance(content, str) else None
            if payload and len(payload) <= 0xFFFF and self.state == self.STATE_OPEN:
                self.sendData(frames.text(payload))
            else:
                super().serverSend(content, binary)

    def dataReceived(self, data: bytes) -> None:
        is_between_messages = self.state == self.STATE_OPEN and not (
            self.data or self.current_frame or self.inside_message or self.autoPingTimeoutCall
        )
        if is_between_messages and (payload := frames.short_text_in(data)):
            self.onMessage(payload, False)
        else:
            super().dataReceived(data)

    def sendData(self, data: bytes, sync: bool = False, chopsize: int | None = None) -> None:
        """Writes at once. Twisted would first ask the event loop whether it may, and wait."""
        transport = self.transport
        is_clear = not (transport.dataBuffer or transport._tempDataLen or transport.disconnecting)
        if transport.connected and is_clear:
            written = transport.writeSomeData(data)
            data = data[written:] if isinstance(written, int) else data
        if data:
            transport.write(data)

    def pauseProducing(self) -> None:
        self.transport.abortConnection()

    def resumeProducing(self) -> None:
        """Never paused, only dropped."""

    def stopProducing(self) -> None:
        """The connection is closing anyway."""
