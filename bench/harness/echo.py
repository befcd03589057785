"""A yardstick: Channels' stock consumer, echoing, for stock daphne to serve."""

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings


class Echo(AsyncWebsocketConsumer):
    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        await self.send(text_data)


# With a channel layer, each message would cost more, and the comparison would flatter us.
settings.configure()
application = Echo.as_asgi()
