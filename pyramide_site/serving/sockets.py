"""daphne's websocket, with the back-pressure that it lacks and short cuts for the usual message.

Those take a fifth off a move. Whatever is at all unusual goes the long way, through autobahn.
"""

from contextlib import suppress
from typing import Any

from autobahn.exception import Disconnected
from daphne.ws_protocol import WebSocketProtocol

from pyramide_site.serving import frames
from pyramide_site.serving.holding import hold_on
from realtime import limits

# A whole board or a page of standings is a tenth of this.
MOST_UNSENT_BYTES = 256 * 1024


class GuardedSocket(WebSocketProtocol):
    """Drops a peer that stops reading, or that writes far faster than its consumer can answer."""

    transport: Any
    # autobahn copies these from the factory to each socket, and pretty-prints them for a debug log
    # that nobody reads. That is a third of a handshake.
    CONFIG_ATTRS = []
    # The same as daphne's own, which are written in Python and called for every message.
    __hash__, __eq__ = object.__hash__, object.__eq__

    @classmethod
    def take_over(cls, factory: Any) -> None:
        for name in WebSocketProtocol.CONFIG_ATTRS:
            if not hasattr(cls, name):
                option = getattr(factory, name)
                setattr(cls, name, staticmethod(option) if callable(option) else option)
        factory.protocol = cls

    def onOpen(self) -> None:
        super().onOpen()
        self._longest, self._most_waiting = limits.MESSAGE_SIZE.most, 10 * limits.MESSAGE_BURST.most
        # What is left of the request that this began as is a cycle. See `Collector`.
        self.transport.producer.requests.clear()
        self.transport.unregisterProducer()
        hold_on(self.transport.socket)

    def connectionLost(self, reason: Any = None) -> None:
        super().connectionLost(reason)
        self.is_closed.result = None  # It was this socket, which makes another cycle.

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
            super().serverSend(content, binary)

    def send_at_once(self, text: str | None) -> bool:
        """Returns False if it has to go the long way."""
        if text and self.state == self.STATE_OPEN and len(payload := text.encode()) <= 0xFFFF:
            self.sendData(frames.text(payload))
            return True
        return False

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
            if len(transport.dataBuffer) + transport._tempDataLen > MOST_UNSENT_BYTES:
                transport.abortConnection()
