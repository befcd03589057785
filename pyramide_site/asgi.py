import os

import django
from channels.routing import ProtocolTypeRouter

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "pyramide_site.settings")
django.setup(set_prefix=False)

# These load models, so Django has to be set up first.
from pyramide_site import routing  # noqa: E402
from pyramide_site.web import (
    handler,  # noqa: E402
    health,  # noqa: E402
    proxies,  # noqa: E402
    static_files,  # noqa: E402
)

_http = health.answering(static_files.serving(handler.Pages()))
application = proxies.resolving(ProtocolTypeRouter({"http": _http, "websocket": routing.sockets}))
