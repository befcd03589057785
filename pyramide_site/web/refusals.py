"""Responses that are made ahead of Django's middleware, and the cap on a request's body."""

import asyncio
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestAborted
from django.http import HttpRequest, HttpResponse, parse_cookie
from django.template.loader import render_to_string
from django.utils import translation

from pyramide_site.web.cookies import Headers, with_plain_names

LARGEST_BODY: int = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
# The rest of a refused body is discarded for this long. Most clients read no answer until they
# have sent it all, and closing at once would show them a broken connection instead.
DISCARD_S = 5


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
