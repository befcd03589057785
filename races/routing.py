"""The sockets of the race pages."""

from typing import Any

from django.urls import path, re_path

from game.urls import KEY
from races.display.live_room import RoomSocket, ScreenSocket
from races.display.own_rooms import CallSocket, OwnRoomsSocket
from races.results.live import ResultSocket

sockets: list[Any] = [
    path("ws/race/", OwnRoomsSocket.as_asgi()),  # type: ignore[arg-type]
    re_path(f"^ws/race/result/{KEY}/$", ResultSocket.as_asgi()),  # type: ignore[arg-type]
    path("ws/race/<slug:code>/", RoomSocket.as_asgi()),  # type: ignore[arg-type]
    path("ws/race/<slug:code>/screen/", ScreenSocket.as_asgi()),  # type: ignore[arg-type]
    path("ws/race/<slug:code>/call/", CallSocket.as_asgi()),  # type: ignore[arg-type]
]
