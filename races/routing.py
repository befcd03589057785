"""The sockets of the race pages."""

from typing import Any

from django.urls import path

from races.display.consumer import RoomSocket

sockets: list[Any] = [
    path("ws/race/<slug:code>/", RoomSocket.as_asgi()),  # type: ignore[arg-type]
]
