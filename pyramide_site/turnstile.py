"""Lets only a few pages be drawn at a time.

Django gives every request a thread of its own, so a crowd would otherwise take every database
connection and most of the interpreter from the moves being played.
"""

import asyncio
from typing import Any

PAGES_AT_ONCE = 8


def admitting(pages: Any) -> Any:
    room = asyncio.Semaphore(PAGES_AT_ONCE)

    async def application(scope: Any, receive: Any, send: Any) -> None:
        # daphne buffers both body and response, so a slow client can't hold a place.
        async with room:
            await pages(scope, receive, send)

    return application
