"""Answers that are given ahead of Django, and that need no database."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse, parse_cookie
from django.template.loader import render_to_string
from django.utils import translation

from realtime.consumer import Close


def page(
    template: str, headers: Mapping[bytes, bytes], status: int, **context: object
) -> HttpResponse:
    """In the reader's language."""
    request = HttpRequest()
    request.META["HTTP_ACCEPT_LANGUAGE"] = headers.get(b"accept-language", b"").decode("latin-1")
    request.COOKIES = parse_cookie(headers.get(b"cookie", b"").decode("latin-1"))
    with translation.override(translation.get_language_from_request(request)):
        return HttpResponse(render_to_string(template, context), status=status)


async def send(page: HttpResponse, code: Close, scope: Any, receive: Any, send: Any) -> None:
    """A socket gets the close code instead."""
    if scope["type"] == "websocket":
        await receive()
        await send({"type": "websocket.accept"})
        await send({"type": "websocket.close", "code": code.value})
        return
    headers = [(name.encode(), value.encode()) for name, value in page.items()]
    await send({"type": "http.response.start", "status": page.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": page.content})
