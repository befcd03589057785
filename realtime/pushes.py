"""Regions of a page: drawn from cached fragments, and sent when their contents change."""

from collections.abc import Mapping
from threading import Lock

from cachetools import LRUCache, cached
from django.template.loader import render_to_string
from django.utils import translation

from realtime.consumer import Close, Socket
from realtime.tasks import Worker

Regions = dict[str, str]  # HTML by element id.


# The size is in characters, with an allowance for each key.
@cached(LRUCache(16_000_000, lambda html: len(html) + 500), lock=Lock())
def fragment(template: str, language: str | None, **context: object) -> str:
    """For a template that shows nothing but its context."""
    with translation.override(language):
        return render_to_string(template, context).strip()


def changed_regions(shown: Mapping[str, str], regions: Mapping[str, str]) -> str:
    """Tells htmx to refill the elements, by id, whose contents differ from what is shown.

    The elements themselves stay, because replacing one would lose its focus or its drag.
    """
    return "".join(
        [
            f'<div id="{region}" hx-swap-oob="innerHTML">{html}</div>'
            for region, html in regions.items()
            if shown.get(region) != html
        ]
    )


class Pusher:
    """Never waits for its socket, so a stalled reader holds up nobody. It gets only the latest."""

    def __init__(self, socket: Socket) -> None:
        self._socket = socket
        self._shown: Regions = {}
        self._wanted: Regions = {}
        self._is_last = False
        self._sender = Worker(self._send)

    def show(self, regions: Regions) -> None:
        if not self._is_last:
            self._wanted |= regions
        if self._wanted != self._shown:
            self._sender.wake()

    def close(self) -> None:
        """For good, once everything has been sent."""
        self._is_last = True
        self._sender.wake()

    async def _send(self) -> None:
        while html := changed_regions(self._shown, self._wanted):
            self._shown = self._wanted.copy()
            await self._socket.send_html(html)
        if self._is_last:
            await self._socket.close(Close.GONE)
