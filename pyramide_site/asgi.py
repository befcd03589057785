import os

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "pyramide_site.settings")
_pages = get_asgi_application()

# These load models, so Django has to be set up first.
from pyramide_site import routing, static_files  # noqa: E402

application = ProtocolTypeRouter(
    {"http": static_files.serving(_pages), "websocket": routing.sockets}
)
