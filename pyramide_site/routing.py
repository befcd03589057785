from typing import Any

from channels.routing import URLRouter
from django.urls import path, re_path

import leaderboard.urls  # noqa: F401  Registers the `day` converter.
from game.live.consumer import BoardSocket
from game.urls import KEY
from leaderboard.clubs.live import ClubSocket
from leaderboard.ranking.tables import StandingsSocket
from races.display.consumer import RoomSocket
from realtime.consumer import Nowhere

_routes: list[Any] = [
    re_path(f"^ws/game/{KEY}/$", BoardSocket.as_asgi()),  # type: ignore[arg-type]
    path("ws/start/<slug:mode>/", BoardSocket.as_asgi()),  # type: ignore[arg-type]
    path("ws/leaderboard/<day:day>/", StandingsSocket.as_asgi()),  # type: ignore[arg-type]
    re_path(f"^ws/club/{KEY}/$", ClubSocket.as_asgi()),  # type: ignore[arg-type]
    path("ws/race/<slug:code>/", RoomSocket.as_asgi()),  # type: ignore[arg-type]
    re_path("", Nowhere.as_asgi()),  # type: ignore[arg-type]
]
sockets = URLRouter(_routes)
