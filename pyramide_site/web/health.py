"""Health checks. They are answered ahead of Django, under any host name and without TLS."""

import asyncio
from typing import Any

from django.conf import settings

from pyramide_site.web import restores
from realtime.hub import hub
from storage.threads import DatabaseThreads, ping, ping_for_writing

DEADLINE_S = 2
_HEADERS = [(b"content-type", b"text/plain"), (b"cache-control", b"no-store")]
_in_thread = DatabaseThreads(4, "health")  # So that neither a crowd nor a stuck check delays one.


def answering(pages: Any) -> Any:
    async def application(scope: Any, receive: Any, send: Any) -> None:
        check = scope["path"].removesuffix("/")
        if check not in ("/healthz", "/readyz"):
            await pages(scope, receive, send)
            return
        faults = await _faults() if check == "/readyz" else []
        status, body = 503 if faults else 200, "\n".join(faults or ["ok"]) + "\n"
        await send({"type": "http.response.start", "status": status, "headers": _HEADERS})
        await send({"type": "http.response.body", "body": body.encode()})

    return application


async def _faults() -> list[str]:
    if restores.watch.is_restoring:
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
