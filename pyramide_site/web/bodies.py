"""The cap on a request's body."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestAborted
from django.http import HttpResponse

from pyramide_site.web import refusals

LARGEST: int = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
# The rest of a refused body is discarded for this long. Most clients read no answer until they
# have sent it all, and closing at once would show them a broken connection instead.
DISCARD_S = 5


async def read(scope: Any, receive: Any) -> bytes | None:
    """None if it is too large."""
    if float(dict(scope["headers"]).get(b"content-length", 0)) > LARGEST:
        return None
    body: bytes = b""
    while len(body) <= LARGEST:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise RequestAborted
        body += bytes(message.get("body", b""))
        if not message.get("more_body") and len(body) <= LARGEST:
            return body
    return None


async def refuse(scope: Any, receive: Any, send: Any) -> None:
    page = refusal(dict(scope["headers"]))
    headers = [(name.encode(), value.encode()) for name, value in page.items()]
    await send({"type": "http.response.start", "status": page.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": page.content, "more_body": True})
    with suppress(TimeoutError):
        async with asyncio.timeout(DISCARD_S):
            while (await receive()).get("more_body"):
                pass
    await send({"type": "http.response.body"})


def refusal(headers: Mapping[bytes, bytes]) -> HttpResponse:
    """In the reader's language. Needs no database."""
    page = refusals.page("errors/too_large.html", headers, 413, kilobytes=LARGEST // 1024)
    page["Content-Length"], page["Connection"] = len(page.content), "close"
    return page
