"""Sockets that know their player, and end when their browser logs in or out."""

from collections.abc import Mapping

from django.conf import settings
from django.http import parse_cookie

from players.visitor import GUEST_COOKIE, Visitor, fingerprint, visitor_with
from realtime.consumer import Close, Socket
from realtime.database import in_thread
from realtime.hub import hub
from realtime.tasks import spawn


class VisitorSocket(Socket):
    async def identify(self) -> Visitor | None:
        header = dict(self.scope["headers"]).get(b"cookie", b"")
        cookies = parse_cookie(header.decode("latin-1"))
        # Listen first, so that no log-out falls between the look-up and the subscription.
        for topic in _browser_topics(cookies):
            self.listen(topic, self._identity_changed)
        return await in_thread(visitor_with, cookies)

    def _identity_changed(self, _payload: object) -> None:
        spawn(self.close(Close.NEW_IDENTITY))


def end_sockets(cookies: Mapping[str, str]) -> None:
    for topic in _browser_topics(cookies):
        hub.publish_from_thread(topic)


def _browser_topics(cookies: Mapping[str, str]) -> list[str]:
    names = (GUEST_COOKIE, settings.SESSION_COOKIE_NAME)
    return [f"browser:{fingerprint(cookies[name])}" for name in names if cookies.get(name)]
