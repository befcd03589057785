"""The site as an ASGI application, for any server."""

import os
import threading
from functools import cache
from typing import Any

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "pyramide_site.settings")
django.setup(set_prefix=False)

# These load models, so Django has to be set up first.
from leaderboard import follow_up
from pyramide_site import urls
from pyramide_site.overview import announcements
from pyramide_site.web import early_responses, handler, proxies, static_files
from pyramide_site.web.cookies import translating
from realtime.cache import forget_forever
from realtime.hub import hub
from realtime.presence import everyone, presence
from realtime.tasks import spawn
from storage.runner import Runner
from storage.sqlite import checkpoint_forever

_pages = static_files.serving(early_responses.when_ready(translating(handler.Pages())))
_sockets = early_responses.when_ready(translating(urls.sockets))


async def application(scope: Any, receive: Any, send: Any) -> None:
    start_background_work()  # A server that sends no lifespan event starts it with a request.
    if scope["type"] == "websocket":
        await _sockets(await proxies.resolved(scope), receive, send)
    elif scope["type"] == "http" and scope["path"] in early_responses.HEALTH_PATHS:
        # Under any Host, and without TLS.
        await early_responses.respond(await early_responses.health_check(scope["path"]), send)
    elif scope["type"] == "http":
        await _pages(await proxies.resolved(scope), receive, send)


@cache
def start_background_work() -> None:
    """Call it on the event loop."""
    threading.Thread(target=checkpoint_forever, name="checkpoints", daemon=True).start()
    threading.Thread(target=forget_forever, name="expiries", daemon=True).start()
    spawn(Runner().run_forever())
    spawn(follow_up.follow_forever())
    spawn(presence.report_forever())
    spawn(everyone.report_forever())
    spawn(announcements.follow_forever())
    spawn(early_responses.watch_for_restores())
    hub.start()
