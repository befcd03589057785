"""Puts the site's prefix on its cookie names, since a browser shares cookies between ports.

The rest of the site knows only the plain names, such as `sessionid`. Version 0.1 set those in the
browser, so they are read until the browser has a prefixed guest cookie, and never written.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from django.conf import settings

from players.visitors import GUEST_COOKIE
from pyramide_site.models import CookiePrefix
from storage.threads import in_thread

SESSION_COOKIE: str = settings.SESSION_COOKIE_NAME
INHERITED = (GUEST_COOKIE, SESSION_COOKIE, settings.CSRF_COOKIE_NAME, settings.LANGUAGE_COOKIE_NAME)
NAMES = (*INHERITED, "messages")
_PLAIN_VALUE = re.compile("[A-Za-z0-9-]{1,64}")

Headers = Iterable[tuple[bytes, bytes]]

prefix = ""  # Empty until it has been loaded.


async def load_prefix() -> None:
    global prefix
    prefix = await in_thread(CookiePrefix.stored)


def translating(inner: Any) -> Any:
    """ASGI middleware, so that it covers sockets too. The prefix must have been loaded."""

    async def application(scope: Any, receive: Any, send: Any) -> None:
        async def send_prefixed(message: Any) -> None:
            if message["type"] == "http.response.start":
                headers = _prefixed(message["headers"], _inherited(_sent(scope["headers"])))
                message = message | {"headers": list(headers)}
            await send(message)

        sender = send_prefixed if scope["type"] == "http" else send
        await inner(scope | {"headers": with_plain_names(scope["headers"])}, receive, sender)

    return application


def with_plain_names(headers: Headers) -> list[tuple[bytes, bytes]]:
    """A request's headers, with our cookies in place of any neighbour's of the same plain name."""
    sent = _sent(headers)
    cookies = {name: value for name, value in sent.items() if name not in NAMES} | _inherited(sent)
    cookies |= {name: sent[prefix + name] for name in NAMES if prefix + name in sent}
    text = "; ".join(map("=".join, cookies.items())).encode("latin-1")
    others = [each for each in headers if each[0] != b"cookie"]
    return [*others, (b"cookie", text)] if text else others


def _sent(headers: Headers) -> dict[str, str]:
    """Unlike Django's parser, it leaves the values quoted, so they can be passed on."""
    text = b";".join(value for name, value in headers if name == b"cookie").decode("latin-1")
    pairs = (pair.partition("=") for pair in text.split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs if value.strip()}


def _inherited(sent: dict[str, str]) -> dict[str, str]:
    """After the first visit, a cookie with a plain name is a neighbour's or out of date."""
    if prefix + GUEST_COOKIE in sent:
        return {}
    plain = {name: sent.get(name, "") for name in INHERITED if prefix + name not in sent}
    return {name: value for name, value in plain.items() if _PLAIN_VALUE.fullmatch(value)}


def _prefixed(headers: Headers, inherited: dict[str, str]) -> Iterator[tuple[bytes, bytes]]:
    """A response's headers. The one that sets the guest cookie carries the inherited ones over."""
    lines = {}
    for header, value in headers:
        if header.lower() == b"set-cookie":
            line = value.decode("latin-1").strip()
            lines[line.partition("=")[0]] = line
        else:
            yield header, value
    if GUEST_COOKIE in lines:
        lines = {name: _set_cookie(name, text) for name, text in inherited.items()} | lines
    for name, line in lines.items():
        yield b"Set-Cookie", (prefix + line if name in NAMES else line).encode("latin-1")


def _set_cookie(name: str, value: str) -> str:
    flags = "; HttpOnly" * (name == SESSION_COOKIE) + "; Secure" * settings.SESSION_COOKIE_SECURE
    return f"{name}={value}; Max-Age={settings.SESSION_COOKIE_AGE}; Path=/; SameSite=Lax{flags}"
