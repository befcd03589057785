"""Health checks. They are answered ahead of Django, under any host name and without TLS."""

import asyncio
from typing import Any

from django.conf import settings
from redis import RedisError
from redis.asyncio import Redis

from storage.threads import UNAVAILABLE, in_thread, ping

REDIS_TIMEOUT_S = 2
_HEADERS = [(b"content-type", b"text/plain"), (b"cache-control", b"no-store")]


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
    faults = []
    try:
        await in_thread(ping)
    except UNAVAILABLE:
        faults.append("database unreachable")
    if settings.REDIS_URL:
        try:
            async with (
                asyncio.timeout(REDIS_TIMEOUT_S),
                Redis.from_url(settings.REDIS_URL) as redis,
            ):
                await redis.execute_command("PING")
        except (RedisError, TimeoutError):
            faults.append("redis unreachable")
    return faults
