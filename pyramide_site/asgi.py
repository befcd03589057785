import os

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "pyramide_site.settings")
_pages = get_asgi_application()

# These load models, so Django has to be set up first.
from pyramide_site import health, proxies, routing, static_files, turnstile  # noqa: E402

_http = health.answering(static_files.serving(turnstile.admitting(_pages)))
application = proxies.resolving(ProtocolTypeRouter({"http": _http, "websocket": routing.sockets}))
