"""The site as an ASGI application, for any server."""

import os
import threading
from functools import cache
from typing import Any

import django
from channels.routing import ProtocolTypeRouter

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "pyramide_site.settings")
django.setup(set_prefix=False)

# These load models, so Django has to be set up first.
from pyramide_site import urls
from pyramide_site.overview import announcements
from pyramide_site.web import handler, health, proxies, restores, static_files
from pyramide_site.web.cookies import translating
from realtime.cache import forget_forever
from realtime.hub import hub
from realtime.presence import everyone, presence
from realtime.tasks import spawn
from storage.runner import Runner
from storage.sqlite import checkpoint_forever

_http = health.answering(static_files.serving(restores.refusing(translating(handler.Pages()))))
_sockets = restores.refusing(translating(urls.sockets))
_routed = proxies.resolving(ProtocolTypeRouter({"http": _http, "websocket": _sockets}))


async def application(scope: Any, receive: Any, send: Any) -> None:
    start_background_work()  # A server that sends no lifespan event starts it with a request.
    if scope["type"] != "lifespan":
        await _routed(scope, receive, send)


@cache
def start_background_work() -> None:
    """Call it on the event loop."""
    threading.Thread(target=checkpoint_forever, name="checkpoints", daemon=True).start()
    threading.Thread(target=forget_forever, name="expiries", daemon=True).start()
    spawn(Runner().run_forever())
    spawn(presence.report_forever())
    spawn(everyone.report_forever())
    spawn(announcements.follow_forever())
    spawn(restores.watch.follow_forever())
    hub.start()
