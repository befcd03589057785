"""The yardstick: Channels' stock consumer, echoing, on the very daphne that serves the site."""

import os
import socket
import sys

import django
from channels.generic.websocket import AsyncWebsocketConsumer


class Echo(AsyncWebsocketConsumer):
    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        await self.send(text_data)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "pyramide_site.settings"
    django.setup()
    from pyramide_site.serving.server import SharedPortServer

    # With the layer, each message would cost more, and the comparison would flatter us.
    Echo.channel_layer_alias = "none"
    SharedPortServer(Echo.as_asgi(), socket.socket(fileno=int(sys.argv[1]))).run()
