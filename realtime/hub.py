"""Pushes between sockets, in this process and in others.

Each process has one subscription to the channel layer and fans out by itself, which is several
times cheaper than a group member for each socket and lets sockets connect while Redis is down.
A push may be lost, so it only ever says "look again"; the database has the facts.
"""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

from asgiref.sync import async_to_sync
from channels.layers import BaseChannelLayer, get_channel_layer
from django.conf import settings
from django.db import transaction

from realtime.tasks import spawn

logger = logging.getLogger(__name__)

Listener = Callable[[Any], object]

# Heard in a process that finds it has missed a push, as after Redis has been down.
MISSED = "missed"
GROUP = "hub"
HEARTBEAT = "heartbeat"
HEARTBEAT_S = 2
# A subscription that doesn't bring back our own heartbeats for this long is replaced.
SILENCE_S = 3 * HEARTBEAT_S
LAYER_TIMEOUT_S = 2
RETRY_S = 1


class Hub:
    def __init__(self) -> None:
        self.process = secrets.token_hex(8)
        self._listeners: dict[str, set[Listener]] = {}
        self._sent = count(1)
        self._heard: dict[str, int] = {}  # The number of the last push from each process.
        self._is_reaching_others = True
        self._echo = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None

    def start(self) -> None:
        """In a serving process, on its event loop."""
        self._loop = asyncio.get_running_loop()
        if settings.REDIS_URL:
            spawn(self._beat_forever())
            spawn(self._receive_forever())

    def subscribe(self, topic: str, listener: Listener) -> None:
        """The listener is called on the event loop and must not block."""
        self._listeners.setdefault(topic, set()).add(listener)

    def unsubscribe(self, topic: str, listener: Listener) -> None:
        listeners = self._listeners.get(topic, set())
        listeners.discard(listener)
        if not listeners:
            self._listeners.pop(topic, None)

    def publish(self, topic: str, payload: object = None) -> asyncio.Task[None] | None:
        """Delivers to this process at once. The returned task tells the others and never fails."""
        self._deliver(topic, payload)
        # The in-process layer has no other listener, and would copy the payload to no purpose.
        return spawn(self._forward(topic, payload)) if settings.REDIS_URL else None

    def publish_from_thread(self, topic: str, payload: object = None) -> None:
        """Once the thread's transaction has committed, if it is in one."""
        transaction.on_commit(lambda: self._hand_to_loop(topic, payload))

    def _hand_to_loop(self, topic: str, payload: object) -> None:
        """A server's thread never waits, since its loop may be stopping. A command does."""

        async def publish() -> None:
            if forwarding := self.publish(topic, payload):
                await forwarding

        if self._loop is None:
            async_to_sync(publish)()
        elif not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self.publish, topic, payload)

    async def round_trip(self) -> None:
        """Returns once a push of ours has come back through Redis."""
        self._echo.clear()
        await self._forward(HEARTBEAT, None)
        await self._echo.wait()

    async def _beat_forever(self) -> None:
        while True:
            await self._forward(HEARTBEAT, None)
            await asyncio.sleep(HEARTBEAT_S)

    async def _receive_forever(self) -> None:
        while True:
            try:
                await self._receive_until_silent()
            except Exception as error:
                logger.warning("Not receiving pushes from the other processes: %r", error)
            with suppress(Exception):
                async with asyncio.timeout(LAYER_TIMEOUT_S):
                    await _layer().flush()  # Closes its connections.
            await asyncio.sleep(RETRY_S)

    def _deliver(self, topic: str, payload: object) -> None:
        for listener in list(self._listeners.get(topic, ())):
            listener(payload)

    async def _forward(self, topic: str, payload: object) -> None:
        message = {"type": "push", "process": self.process, "topic": topic, "payload": payload}
        try:
            async with asyncio.timeout(LAYER_TIMEOUT_S):
                await _layer().group_send(GROUP, message | {"number": next(self._sent)})
        except Exception as error:
            if self._is_reaching_others:
                logger.warning("Pushes are not reaching the other processes: %r", error)
            self._is_reaching_others = False
        else:
            self._is_reaching_others = True

    def _hear(self, message: dict[str, Any]) -> None:
        """Heartbeats are numbered too, so a gap shows within seconds."""
        process, number = message["process"], message["number"]
        if process == self.process:
            self._echo.set()
            return
        last, self._heard[process] = self._heard.get(process, 0), number
        if number > last + 1:
            self._deliver(MISSED, None)
        self._deliver(message["topic"], message["payload"])

    async def _receive_until_silent(self) -> None:
        layer, loop = _layer(), asyncio.get_running_loop()
        async with asyncio.timeout(SILENCE_S) as silence:
            channel = await layer.new_channel()
            await layer.group_add(GROUP, channel)
            self._deliver(MISSED, None)
            while True:
                self._hear(await layer.receive(channel))
                silence.reschedule(loop.time() + SILENCE_S)


def _layer() -> BaseChannelLayer:
    layer = get_channel_layer()
    assert layer is not None
    return layer


hub = Hub()
