"""The base of every socket on the site."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from enum import IntEnum
from typing import Any
from urllib.parse import parse_qsl
from weakref import WeakSet

from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.http.request import split_domain_port, validate_host
from django.utils import translation

from realtime import limits, metrics
from realtime.hub import Listener, hub
from realtime.tasks import spawn
from storage.threads import UNAVAILABLE

logger = logging.getLogger(__name__)

HEARTBEAT = "ping"


class Close(IntEnum):
    """Why a socket was closed. The page reconnects after any but `GONE`."""

    NEW_IDENTITY = 4401
    GONE = 4404
    OVER_LIMIT = 4429
    RESTORING = 4502
    TRY_AGAIN = 4503


class Socket(AsyncWebsocketConsumer):
    """Speaks HTML to htmx, in the language that the page names in the socket's address."""

    closed = False

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # Channels' own loop makes a task and hops to a thread for each message, which costs
        # more than a move does. Pushes come through the hub, so one source is all there is.
        self.scope, self.base_send, self._receive = scope, send, receive
        self._early: list[Mapping[str, Any]] = []
        self.query = dict(parse_qsl(scope["query_string"].decode("latin-1")))
        asked = self.query.get("lang", "")
        self.language = asked if asked in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE
        translation.activate(self.language)
        with ExitStack() as self.on_close:
            try:
                while True:
                    await self.dispatch(self._early.pop(0) if self._early else await receive())
            except StopConsumer:
                pass
            finally:  # daphne cancels a socket that is slow to end.
                self.closed = True

    async def dispatch(self, message: Mapping[str, Any]) -> None:
        match message["type"]:
            case "websocket.receive":
                if not self.closed:
                    await self._admit(message.get("text"), message.get("bytes"))
            case "websocket.connect":
                await self.connect()
            case _:
                raise StopConsumer

    async def _admit(self, text: str | None, data: bytes | None) -> None:
        try:
            self._allowance.spend()
            limits.MESSAGE_SIZE.check(len(text.encode() if text else data or b""))
        except limits.OverLimit as error:
            is_flooding = self._allowance.is_flooding
            await (self.close(Close.OVER_LIMIT) if is_flooding else self.refuse(error))
        else:
            await (self.answer_heartbeat() if text == HEARTBEAT else self.receive(text, data))

    async def connect(self) -> None:
        if not is_own_origin(self.scope):
            await self.close()
            raise StopConsumer
        await self._send({"type": "websocket.accept"})
        self._allowance = limits.Allowance()
        _open.add(self)
        self.on_close.enter_context(metrics.SOCKETS.track_inprogress())
        try:
            self.on_close.enter_context(limits.SOCKETS_PER_ADDRESS.hold(limits.address.get()))
            await self.opened()
        except limits.OverLimit:
            await self.close(Close.OVER_LIMIT)
        except UNAVAILABLE as error:
            logger.warning("A socket could not open: %r", error)
            await self.close(Close.TRY_AGAIN)

    async def opened(self) -> None:
        await self.close(Close.GONE)  # The answer at an address that has no socket.

    async def require_still_there(self) -> None:
        """For `opened`. Raises StopConsumer if the client has already disconnected."""
        with suppress(TimeoutError):
            async with asyncio.timeout(0):
                self._early.append(await self._receive())
        if self._early and self._early[-1]["type"] == "websocket.disconnect":
            raise StopConsumer

    async def refuse(self, error: limits.OverLimit) -> None:
        await self.close(Close.OVER_LIMIT)

    async def answer_heartbeat(self) -> None:
        await self.send_html("<!---->")

    async def send_html(self, html: str) -> None:
        if not self.closed:
            await self._send({"type": "websocket.send", "text": html})

    async def send_news(self, news: Callable[[], str]) -> None:
        """For a `Pusher`. Asks for the HTML only once the socket is free to send it."""
        await self.send_html(news())

    async def close(self, code: int | bool | None = None, reason: str | None = None) -> None:
        if not self.closed:
            self.closed = True
            await self._send({"type": "websocket.close", "code": int(code or 1000)})

    async def _send(self, message: Any) -> None:
        try:
            await self.base_send(message)
        except (OSError, RuntimeError):  # How a server may say that the socket has just closed.
            self.closed = True

    def listen(self, topic: str, listener: Listener) -> None:
        hub.subscribe(topic, listener)
        self.on_close.callback(hub.unsubscribe, topic, listener)


_open: WeakSet[Socket] = WeakSet()


def close_all(code: Close) -> None:
    """Closes every socket of this process."""
    for socket in list(_open):
        spawn(socket.close(code))  # A stalled reader must not hold up the others.


def is_own_origin(scope: Mapping[str, Any]) -> bool:
    """A browser sends its cookies for any site's socket. Channels' own check ignores the port."""
    headers: dict[bytes, str] = {name: value.decode("latin-1") for name, value in scope["headers"]}
    host = headers.get(b"host", "").lower()
    domain, _port = split_domain_port(host)
    if not domain or not validate_host(domain, settings.ALLOWED_HOSTS):
        return False
    scheme = "https" if scope.get("scheme") == "wss" else "http"
    return headers.get(b"origin", "").lower() == f"{scheme}://{host}"
