"""Serves Django's pages from a few lasting threads.

Django's own handler gives each request a new thread and a new database connection, and crosses
to that thread several times. A crowd would also take every connection from the moves being played.
"""

import asyncio
from contextlib import suppress
from io import BytesIO
from typing import Any

from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpResponseBase

from pyramide_site.web import bodies
from pyramide_site.web.admission import Queues
from storage.threads import DatabaseThreads

PAGES_AT_ONCE = 8


class Pages(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._in_thread = DatabaseThreads(PAGES_AT_ONCE, "pages")
        self._queues = Queues(self._in_thread)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # Reading and sending stay on the event loop, so a slow client can't hold a thread.
        with suppress(RequestAborted):
            if (body := await bodies.read(scope, receive)) is None:
                await bodies.refuse(scope, receive, send)
                return
            async with await self._queues.place_for(scope):
                await self._require_still_there(receive)
                response = await self._in_thread(self._respond, scope, body)
            await self.send_response(response, send)

    async def _require_still_there(self, receive: Any) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(0):
                await self.listen_for_disconnect(receive)

    def _respond(self, scope: Any, body: bytes) -> HttpResponseBase:
        signals.request_started.send(type(self), scope=scope)
        request, refusal = self.create_request(scope, BytesIO(body))
        response = self.get_response(request) if request else refusal
        assert response is not None
        response.close()  # Which ends the request. None of ours is streamed.
        return response
