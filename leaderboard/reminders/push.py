"""Hands encrypted, signed messages to the browsers' push services (RFC 8030, 8291 and 8292)."""

import asyncio
import logging
import re
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import timedelta
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.utils import timezone

from leaderboard.reminders.models import PushKey, Reminder

if TYPE_CHECKING:
    import httpx

logger = logging.getLogger(__name__)

DEADLINE_S = 10.0
SIGNED_FOR_S = 3600
SHORTEST_PAUSE, USUAL_PAUSE = timedelta(minutes=1), timedelta(minutes=15)
_PATH = r"/[!-\[\]-~]*"  # Printable ASCII, without the backslash that parsers disagree on.


class Answer(NamedTuple):
    """Neither is set when the message was taken, or may have been."""

    is_gone: bool = False
    retry_in: timedelta | None = None


def is_allowed(endpoint: str, services: Iterable[str]) -> bool:
    """`services` are patterns for an origin. The whole text must match, so nothing is parsed."""
    return any(re.fullmatch(f"(?:{origin}){_PATH}", endpoint) for origin in services)


def send(messages: Sequence[tuple[Reminder, bytes]], keep_for: timedelta) -> list[Answer]:
    """All at once, so that a silent service costs one deadline and holds up no other."""
    return asyncio.run(_send_all(messages, PushKey.stored(), keep_for)) if messages else []


async def _send_all(
    messages: Sequence[tuple[Reminder, bytes]], key: PushKey, keep_for: timedelta
) -> list[Answer]:
    import httpx  # Late, like the two below: most processes never push.

    async def send_one(to: Reminder, message: bytes) -> Answer:
        if not is_allowed(to.endpoint, settings.PUSH_SERVICES):  # A backup may hold anything.
            return Answer(is_gone=True)
        try:
            body, headers = _encrypted(to, message), _headers(to, key, keep_for)
            async with (
                asyncio.timeout(DEADLINE_S),
                client.stream("POST", to.endpoint, content=body, headers=headers) as response,
            ):
                return _read(response)
        except Exception as error:  # The others are claimed too, and must still be sent.
            _report(to.endpoint, type(error).__name__)
            never_left = isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
            return Answer(retry_in=USUAL_PAUSE if never_left else None)

    timeout = httpx.Timeout(None, connect=DEADLINE_S / 2)
    async with httpx.AsyncClient(
        timeout=timeout, follow_redirects=False, trust_env=False
    ) as client:
        return await asyncio.gather(*(send_one(*each) for each in messages))


def _encrypted(to: Reminder, message: bytes) -> bytes:
    from pywebpush import WebPusher

    subscription = {"endpoint": to.endpoint, "keys": {"p256dh": to.p256dh, "auth": to.auth}}
    return bytes(WebPusher(subscription).encode(message, "aes128gcm")["body"])


def _headers(to: Reminder, key: PushKey, keep_for: timedelta) -> dict[str, str]:
    from py_vapid import Vapid

    service = urlsplit(to.endpoint)
    claims = {
        "aud": f"{service.scheme}://{service.netloc.removesuffix(':443')}",
        "sub": f"https://{to.host}",
        "exp": int(time.time()) + SIGNED_FOR_S,
    }
    return {
        **Vapid(key.private).sign(claims),
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(max(0, int(keep_for.total_seconds()))),
    }


def _read(response: "httpx.Response") -> Answer:
    if response.status_code in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return Answer(is_gone=True)
    if not response.is_success:
        _report(str(response.url), response.status_code)
    if response.status_code in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        return Answer(retry_in=max(SHORTEST_PAUSE, _pause(response.headers.get("Retry-After", ""))))
    return Answer()


def _pause(retry_after: str) -> timedelta:
    if re.fullmatch("[0-9]{1,9}", retry_after):
        return timedelta(seconds=int(retry_after))
    with suppress(ValueError, TypeError, OverflowError):
        return parsedate_to_datetime(retry_after) - timezone.now()
    return USUAL_PAUSE


def _report(endpoint: str, cause: object) -> None:
    """The rest of the address would let a reader of the log recognise the browser."""
    logger.warning("%s did not take a reminder: %s", urlsplit(endpoint).hostname, cause)
