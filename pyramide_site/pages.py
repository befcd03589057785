"""Serves Django's pages from a few lasting threads.

Django's own handler gives each request a new thread and a new database connection, and crosses
to that thread several times. A crowd would also take every connection, and most of the
interpreter, from the moves being played.
"""

import asyncio
from contextlib import nullcontext, suppress
from typing import IO, Any

from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpResponseBase

from realtime.database import DatabaseThreads

PAGES_AT_ONCE = 8
# By the end of the path. At midnight the crowd waits for the start screen, where no clock runs,
# and neither other pages nor those who have pressed Start wait behind it.
ONE_AT_A_TIME = ("daily", "start")


class Pages(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._in_thread = DatabaseThreads(PAGES_AT_ONCE, "pages")
        self._gates = {word: asyncio.Lock() for word in ONE_AT_A_TIME}

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # daphne buffers both body and response, so a slow client can't hold a thread.
        with suppress(RequestAborted):
            with await self.read_body(receive) as body:
                last_word = scope["path"].rstrip("/").rpartition("/")[2]
                async with self._gates.get(last_word) or nullcontext():
                    await self._require_still_there(receive)
                    response = await self._in_thread(self._respond, scope, body)
            await self.send_response(response, send)

    async def _require_still_there(self, receive: Any) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(0):
                await self.listen_for_disconnect(receive)

    def _respond(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        signals.request_started.send(type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        response = self.get_response(request) if request else refusal
        assert response is not None
        response.close()  # Which ends the request. None of ours is streamed.
        if request:
            vars(request).clear()  # Middleware ties it in cycles, which only a collection frees.
        return response
