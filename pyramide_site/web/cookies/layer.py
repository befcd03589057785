"""Translates the cookies of every page and socket, on the way in and on the way out."""

import re
from typing import Any

from django.http import HttpRequest

from pyramide_site.web import bodies, refusals
from pyramide_site.web.cookies.jar import CSRF, Jar
from pyramide_site.web.cookies.prefix import prefix
from pyramide_site.web.middleware import unavailable
from realtime.consumer import Close
from storage.threads import UNAVAILABLE, in_thread

# In a form of either encoding.
_TOKEN_FIELD = re.compile(rb'(\bcsrfmiddlewaretoken(?:=|"\r\n\r\n))(\w+)')


def translating(inner: Any) -> Any:
    async def application(scope: Any, receive: Any, send: Any) -> None:
        try:
            jar = Jar(await prefix.get(), scope["headers"])
            if jar.has_doubts:
                await in_thread(jar.settle_doubts)
        except UNAVAILABLE as error:
            page = unavailable(HttpRequest(), error)
            await refusals.send(page, Close.TRY_AGAIN, scope, receive, send)
            return
        headers = [each for each in scope["headers"] if each[0] != b"cookie"]
        if cookies := jar.header():
            headers.append((b"cookie", cookies))
        if scope.get("method") == "POST" and jar.other_csrf_tokens():
            headers, receive = _with_own_token(jar, headers, receive)
        if scope["type"] == "http":
            send = _renaming(jar, scope["method"], send)
        await inner(scope | {"headers": headers}, receive, send)

    return application


def plain_header(headers: dict[bytes, bytes]) -> dict[bytes, bytes]:
    """For a refusal that the server makes by itself, and that can't wait for the database."""
    return headers | {b"cookie": Jar(prefix.known, headers.items()).header()}


def _renaming(jar: Jar, method: str, send: Any) -> Any:
    async def send_renamed(message: Any) -> None:
        if message["type"] == "http.response.start":
            kept, lines = [], []
            for name, value in message["headers"]:
                if name.lower() == b"set-cookie":
                    lines.append(value.decode("latin-1").strip())
                else:
                    kept.append((name, value))
            kept += [(b"Set-Cookie", line.encode("latin-1")) for line in jar.renamed(lines, method)]
            message = message | {"headers": kept}
        await send(message)

    return send_renamed


def _with_own_token(jar: Jar, headers: list[Any], receive: Any) -> tuple[list[Any], Any]:
    """A token that repeats any CSRF cookie of this host proves as much as one that repeats ours."""
    own = dict.fromkeys(map(str.encode, jar.other_csrf_tokens()), jar.values[CSRF].encode())

    async def receive_whole() -> Any:
        message = await receive()
        body = message.get("body", b"")
        while message.get("more_body") and len(body) <= bodies.LARGEST:
            message = await receive()
            body += message.get("body", b"")
        return message | {"body": _TOKEN_FIELD.sub(lambda m: m[1] + own.get(m[2], m[2]), body)}

    return [
        (name, own.get(value, value) if name == b"x-csrftoken" else value)
        for name, value in headers
    ], receive_whole
