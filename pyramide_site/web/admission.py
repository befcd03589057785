"""Makes the crowd at midnight wait for the daily's pages a few at a time, before any clock begins.

Other pages, and players whose clock is running, don't wait behind it.
"""

import asyncio
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from typing import Any

from leaderboard.dailies import attempts
from players.visitors.sockets import cookies_in
from players.visitors.visitor import visitor_with
from storage.threads import UNAVAILABLE, DatabaseThreads

SCREENS_AT_ONCE, FORMS_AT_ONCE = 4, 2  # Fewer than there are threads for pages.


class Queues:
    def __init__(self, in_thread: DatabaseThreads) -> None:
        self._in_thread = in_thread
        self._for_the_screen = asyncio.Semaphore(SCREENS_AT_ONCE)
        self._for_the_form = asyncio.Semaphore(FORMS_AT_ONCE)

    async def place_for(self, scope: Any) -> AbstractAsyncContextManager[None]:
        if scope["path"].endswith("/start/"):
            return self._for_the_form
        if scope["method"] == "POST" or not scope["path"].startswith("/daily/"):
            return nullcontext()
        with suppress(*UNAVAILABLE):
            if self._for_the_screen.locked() and await self._in_thread(_is_playing, scope):
                return nullcontext()
        return self._for_the_screen


def _is_playing(scope: Any) -> bool:
    visitor = visitor_with(cookies_in(scope))
    return bool(visitor and visitor.player and attempts.is_on_the_clock(visitor.player))
