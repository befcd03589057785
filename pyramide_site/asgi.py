import os

import django
from channels.routing import ProtocolTypeRouter

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "pyramide_site.settings")
django.setup(set_prefix=False)

# These load models, so Django has to be set up first.
from pyramide_site import health, pages, proxies, routing, static_files  # noqa: E402

_http = health.answering(static_files.serving(pages.Pages()))
application = proxies.resolving(ProtocolTypeRouter({"http": _http, "websocket": routing.sockets}))
