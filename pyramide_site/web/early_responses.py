"""What is answered ahead of Django: health checks, a restore, an outage, too large a body."""

import asyncio
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestAborted
from django.db import Error
from django.http import HttpRequest, HttpResponse, parse_cookie
from django.template.loader import render_to_string
from django.utils import translation

from pyramide_site.web import cookies
from pyramide_site.web.cookies import Headers, with_plain_names
from pyramide_site.web.middleware import unavailable
from realtime.consumer import Close, close_all
from realtime.hub import hub
from storage import locks
from storage.models import Chore
from storage.threads import UNAVAILABLE, DatabaseThreads, ping, ping_for_writing

LARGEST_BODY: int = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
# The rest of a refused body is discarded for this long. Most clients read no answer until they
# have sent it all, and closing at once would show them a broken connection instead.
DISCARD_S = 5
HEALTH_PATHS = {"/healthz", "/healthz/", "/readyz", "/readyz/"}
DEADLINE_S = 2
_in_thread = DatabaseThreads(4, "health")  # So that neither a crowd nor a stuck check delays one.
_is_restoring = False


def page(template: str, headers: Headers, status: int, **context: object) -> HttpResponse:
    """Renders a template in the reader's language, without the database."""
    sent, request = dict(with_plain_names(headers)), HttpRequest()
    request.META["HTTP_ACCEPT_LANGUAGE"] = sent.get(b"accept-language", b"").decode("latin-1")
    request.COOKIES = parse_cookie(sent.get(b"cookie", b"").decode("latin-1"))
    with translation.override(translation.get_language_from_request(request)):
        return HttpResponse(render_to_string(template, context), status=status)


async def respond(response: HttpResponse, send: Any, *, more_body: bool = False) -> None:
    headers = [(name.encode(), value.encode()) for name, value in response.items()]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": response.content, "more_body": more_body})


def too_large(headers: Headers) -> HttpResponse:
    response = page("errors/too_large.html", headers, 413, kilobytes=LARGEST_BODY // 1024)
    response["Content-Length"], response["Connection"] = len(response.content), "close"
    return response


async def read_body(scope: Any, receive: Any, send: Any) -> bytes:
    """Raises RequestAborted if the client has gone, or has been told that it is too large."""
    body, announced = b"", float(dict(scope["headers"]).get(b"content-length", 0))
    while max(announced, len(body)) <= LARGEST_BODY:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise RequestAborted
        body += bytes(message.get("body", b""))
        if not message.get("more_body") and len(body) <= LARGEST_BODY:
            return body
    await respond(too_large(scope["headers"]), send, more_body=True)
    with suppress(TimeoutError):
        async with asyncio.timeout(DISCARD_S):
            while (await receive()).get("more_body"):
                pass
    await send({"type": "http.response.body"})
    raise RequestAborted


async def health_check(path: str) -> HttpResponse:
    faults = await _faults() if path.startswith("/readyz") else []
    text, headers = "\n".join(faults or ["ok"]) + "\n", {"Cache-Control": "no-store"}
    return HttpResponse(text, "text/plain", 503 if faults else 200, headers=headers)


async def _faults() -> list[str]:
    if _is_restoring:
        return ["restoring a backup"]
    checks = {"database": asyncio.create_task(_in_thread(ping))}
    writing = asyncio.create_task(_in_thread(ping_for_writing))
    if settings.REDIS_URL:
        checks["redis"] = asyncio.create_task(hub.round_trip())
    _, late = await asyncio.wait([*checks.values(), writing], timeout=DEADLINE_S)
    for check in late:
        check.cancel()
    failed = {each for each in (*checks.values(), writing) if each in late or each.exception()}
    faults = [f"{name} unreachable" for name, check in checks.items() if check in failed]
    if writing in failed and checks["database"] not in failed:
        faults.append("database can't be written")
    return faults


def when_ready(inner: Any) -> Any:
    """ASGI middleware that refuses pages and sockets while the site can't serve them."""

    async def application(scope: Any, receive: Any, send: Any) -> None:
        if (refusal := await _refusal(scope)) is None:
            await inner(scope, receive, send)
        elif scope["type"] == "http":
            await respond(refusal[0], send)
        else:
            await receive()
            await send({"type": "websocket.accept"})
            await send({"type": "websocket.close", "code": refusal[1].value})

    return application


async def _refusal(scope: Any) -> tuple[HttpResponse, Close] | None:
    if _is_restoring:
        response = page("errors/restoring.html", scope["headers"], status=503)
        response["Retry-After"] = 5
        return response, Close.RESTORING
    try:
        if not cookies.prefix:
            await cookies.load_prefix()
    except UNAVAILABLE as error:
        return unavailable(HttpRequest(), error), Close.TRY_AGAIN
    return None


async def watch_for_restores() -> None:
    """Polls, since the command that restores may have no Redis to push through."""
    global _is_restoring
    in_thread = DatabaseThreads(1, "restores")  # A restore waits only so long for us to notice.
    seen: list[datetime | None] = []
    while True:
        with suppress(Error, OSError):
            if await in_thread(locks.Lock.RESTORE.is_held):
                _is_restoring = True
                close_all(Close.RESTORING)
            else:
                # A process that was stalled or cut off may have missed the lock altogether.
                latest = (await in_thread(Chore.named, locks.RESTORED)).done_at
                if seen and latest and latest != seen[0]:
                    await cookies.load_prefix()  # The backup may have had another.
                    close_all(Close.RESTORING)
                seen, _is_restoring = [latest], False
        await asyncio.sleep(locks.WATCH_S)
