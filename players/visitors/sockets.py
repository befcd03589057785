"""Sockets that know their player, and end when their browser logs in or out."""

import asyncio
import random
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.http import parse_cookie

from players.visitors.visitor import GUEST_COOKIE, Visitor, fingerprint, visitor_with
from realtime import limits
from realtime.consumer import Close, Socket
from realtime.hub import MISSED, hub
from realtime.presence import everyone
from realtime.tasks import spawn
from storage.threads import UNAVAILABLE, in_thread

RECHECK_WITHIN_S = 5


class VisitorSocket(Socket):
    async def identify(self) -> Visitor | None:
        cookies = cookies_in(self.scope)
        # Listen first, so that no log-out falls between the look-up and the subscription.
        for topic in _browser_topics(cookies):
            self.listen(topic, self._identity_changed)
        visitor = await in_thread(visitor_with, cookies)
        if visitor:
            limits.player.set(visitor.identity)
            self.on_close.enter_context(limits.SOCKETS_PER_PLAYER.hold(visitor.identity))
        if visitor and visitor.player:
            self.listen(f"player:{visitor.player.pk}", self._identity_changed)
            self.on_close.enter_context(everyone.holding("site", visitor.player.pk))
        if visitor and visitor.account:
            self.listen(MISSED, lambda _: spawn(self._close_if_logged_out(cookies)))
        return visitor

    async def _close_if_logged_out(self, cookies: Mapping[str, str]) -> None:
        await asyncio.sleep(random.uniform(0, RECHECK_WITHIN_S))  # Every account's socket is here.
        with suppress(*UNAVAILABLE):
            visitor = await in_thread(visitor_with, cookies)
            if not (visitor and visitor.account):
                await self.close(Close.NEW_IDENTITY)

    def _identity_changed(self, _payload: object) -> None:
        spawn(self.close(Close.NEW_IDENTITY))


def cookies_in(scope: Any) -> dict[str, str]:
    return parse_cookie(dict(scope["headers"]).get(b"cookie", b"").decode("latin-1"))


def end_sockets(cookies: Mapping[str, str]) -> None:
    for topic in _browser_topics(cookies):
        hub.publish_from_thread(topic)


def end_sockets_of(player_id: int) -> None:
    hub.publish_from_thread(f"player:{player_id}")


def _browser_topics(cookies: Mapping[str, str]) -> list[str]:
    names = (GUEST_COOKIE, settings.SESSION_COOKIE_NAME)
    return [f"browser:{fingerprint(cookies[name])}" for name in names if cookies.get(name)]
