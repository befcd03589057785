"""Whether the site can serve: the health checks, and the refusals during a restore or an outage."""

import asyncio
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse

from pyramide_site.web import cookies, refusals
from pyramide_site.web.middleware import unavailable
from realtime.consumer import Close, close_all
from realtime.hub import hub
from storage import locks
from storage.models import Chore
from storage.threads import UNAVAILABLE, DatabaseThreads, ping, ping_for_writing

PATHS = {"/healthz", "/healthz/", "/readyz", "/readyz/"}
DEADLINE_S = 2
_in_thread = DatabaseThreads(4, "health")  # So that neither a crowd nor a stuck check delays one.
_is_restoring = False


async def answer(path: str) -> HttpResponse:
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
            await refusals.respond(refusal[0], send)
        else:
            await receive()
            await send({"type": "websocket.accept"})
            await send({"type": "websocket.close", "code": refusal[1].value})

    return application


async def _refusal(scope: Any) -> tuple[HttpResponse, Close] | None:
    if _is_restoring:
        page = refusals.page("errors/restoring.html", scope["headers"], status=503)
        page["Retry-After"] = 5
        return page, Close.RESTORING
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
