"""Sockets that know their player, and end when their browser logs in or out, or is shut out."""

import asyncio
import random
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.http import parse_cookie

from players.devices.browsers import browser_topic
from players.models import Player
from players.visitors import GUEST_COOKIE, Visitor, fingerprint, visitor_with
from realtime import limits
from realtime.consumer import Close, Socket
from realtime.hub import MISSED, hub
from realtime.live import Drawing, Pusher, Regions, Subject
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
        if visitor and (visitor.account or visitor.device):
            player = visitor.player
            self.listen(MISSED, lambda _: spawn(self._close_unless_still(player, cookies)))
        return visitor

    async def _close_unless_still(self, player: Player | None, cookies: Mapping[str, str]) -> None:
        await asyncio.sleep(random.uniform(0, RECHECK_WITHIN_S))  # Every account's socket is here.
        with suppress(*UNAVAILABLE):
            visitor = await in_thread(visitor_with, cookies)
            if not (visitor and visitor.player == player):
                await self.close(Close.NEW_IDENTITY)

    def _identity_changed(self, _payload: object) -> None:
        spawn(self.close(Close.NEW_IDENTITY))


class LiveSocket(VisitorSocket):
    """Keeps a part of a page up to date. Define `draw`, or `find_subject` to share the drawing."""

    async def opened(self) -> None:
        self.visitor = await self.identify()
        self.player: Player | None = self.visitor.player if self.visitor else None
        self.player_id = self.player.pk if self.player else None
        self.route = self.scope["url_route"]["kwargs"]
        self._pusher = Pusher(self)
        if subject := await self.find_subject():
            self.subject = subject.shared()
            self.subject.join(self)
        else:
            await self.dismiss()

    async def find_subject(self) -> Subject[Any] | None:
        """None closes the socket for good."""
        return _Unshared(self.language)

    def draw(self) -> Drawing:
        """Runs in a database thread."""
        raise NotImplementedError

    async def push(self, regions: Regions) -> None:
        self._pusher.show(regions)

    async def dismiss(self) -> None:
        self._pusher.close()


class _Unshared(Subject[LiveSocket]):
    def draw(self, watchers: Sequence[LiveSocket]) -> Drawing:
        return watchers[0].draw()


def cookies_in(scope: Any) -> dict[str, str]:
    return parse_cookie(dict(scope["headers"]).get(b"cookie", b"").decode("latin-1"))


def end_sockets(cookies: Mapping[str, str]) -> None:
    for topic in _browser_topics(cookies):
        hub.publish_from_thread(topic)


def end_sockets_of(player_id: int) -> None:
    hub.publish_from_thread(f"player:{player_id}")


def _browser_topics(cookies: Mapping[str, str]) -> list[str]:
    names = (GUEST_COOKIE, settings.SESSION_COOKIE_NAME)
    return [browser_topic(fingerprint(cookies[name])) for name in names if cookies.get(name)]
