"""Serves Django's pages from a few lasting threads.

Django's own handler gives each request a new thread and a new database connection, and crosses
to that thread several times. A crowd would also take every connection from the moves being played.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from io import BytesIO
from typing import Any
from weakref import WeakValueDictionary

from django.conf import settings
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpResponseBase, StreamingHttpResponse

from leaderboard import start_screen
from leaderboard.dailies import attempts
from players.sockets import cookies_in
from players.visitors import guest_token, visitor_with
from pyramide_site.web import early_responses
from realtime import links
from storage.threads import UNAVAILABLE, DatabaseThreads

PAGES_AT_ONCE = 8
SCREENS_AT_ONCE = 4
PER_BROWSER = 3
STALLED_S = 60  # A reader who takes nothing of a file for this long gets no more of it.
# Requests that may each keep a thread busy for seconds, and how many of a kind run at once.
_SLOW = {
    r"\w+ /privacy/download/$": 1,
    r"\w+ .*/start/$": 2,
    r"\w+ /previews/": 1,
    "POST /accounts/password/reset/$": 1,  # Sends mail.
    "POST /accounts/(signup|login|email|password)/|POST /privacy/delete/": 2,  # Hashes a password.
}


class Pages(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._in_thread = DatabaseThreads(PAGES_AT_ONCE, "pages")
        self._shares, self._queues = Shares(), Queues(self._in_thread)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # Reading and sending stay on the event loop, so a slow client can't hold a thread.
        with suppress(RequestAborted):
            body = await early_responses.read_body(scope, receive, send)
            async with self._shares.turn_for(scope), await self._queues.place_for(scope):
                with suppress(TimeoutError):  # A client that has tired of waiting is not served.
                    async with asyncio.timeout(0):
                        await self.listen_for_disconnect(receive)
                response = await self._in_thread(self._respond, scope, body)
            if isinstance(response, StreamingHttpResponse):
                await self._stream(response, send)
            else:
                await self.send_response(response, send)

    async def _stream(self, response: StreamingHttpResponse, send: Any) -> None:
        """Sends a file, whose content is read without a database connection."""

        async def send_in_time(message: Any) -> None:
            await asyncio.wait_for(send(message), STALLED_S)

        response.streaming_content = _read_in_threads(iter(response))
        try:
            with suppress(TimeoutError):
                await self.send_response(response, send_in_time)
        finally:
            await asyncio.to_thread(response.close)

    def _respond(self, scope: Any, body: bytes) -> HttpResponseBase:
        signals.request_started.send(type(self), scope=scope)
        request, refusal = self.create_request(scope, BytesIO(body))
        response = self.get_response(request) if request else refusal
        assert response is not None
        if response.streaming:
            signals.request_finished.send(type(self))
        else:
            response.close()  # Which sends that signal.
        return response


async def _read_in_threads(parts: Iterator[bytes]) -> AsyncIterator[bytes]:
    while (part := await asyncio.to_thread(next, parts, None)) is not None:
        yield part


class Shares:
    """A browser gets a few of the threads, and one for any one page or form.

    So the repeat of a form waits here for the first, and takes no place in the queues either.
    """

    def __init__(self) -> None:
        self._in_use: WeakValueDictionary[object, asyncio.Semaphore] = WeakValueDictionary()

    @asynccontextmanager
    async def turn_for(self, scope: Any) -> AsyncIterator[None]:
        browser = _browser_of(scope) or object()
        page = browser, scope["method"], scope["path"]
        async with (
            self._in_use.setdefault(page, asyncio.Semaphore(1)),
            self._in_use.setdefault(browser, asyncio.Semaphore(PER_BROWSER)),
        ):
            yield


class Queues:
    """Midnight's crowd waits here, before any clock begins, and so do the `_SLOW` requests."""

    def __init__(self, in_thread: DatabaseThreads) -> None:
        self._in_thread = in_thread
        self._for_the_screen = asyncio.Semaphore(SCREENS_AT_ONCE)
        self._slow = {re.compile(kind): asyncio.Semaphore(most) for kind, most in _SLOW.items()}

    async def place_for(self, scope: Any) -> AbstractAsyncContextManager[None]:
        path = links.without_prefix(scope["path"])
        request = f"{scope['method']} {path}"
        for kind, queue in self._slow.items():
            if kind.match(request):
                return queue
        if scope["method"] == "POST" or not path.startswith("/daily/"):
            return nullcontext()
        start_screen.has_queued.set(self._for_the_screen.locked())
        may_overtake = self._for_the_screen.locked() and _browser_of(scope) is not None
        with suppress(*UNAVAILABLE):
            if may_overtake and await self._in_thread(_is_playing, scope):
                return nullcontext()
        return self._for_the_screen


def _browser_of(scope: Any) -> str | None:
    """Without either cookie it is a newcomer, who can't be told from the next."""
    cookies = cookies_in(scope)
    return guest_token(cookies) or cookies.get(settings.SESSION_COOKIE_NAME) or None


def _is_playing(scope: Any) -> bool:
    visitor = visitor_with(cookies_in(scope))
    return bool(visitor and visitor.player and attempts.is_on_the_clock(visitor.player))
