"""Keeps two tabs on one game in step."""

import secrets
from collections.abc import Callable
from typing import Any

from game.models import Game
from realtime.consumer import Socket
from realtime.hub import MISSED, hub


def tell_open_boards(game: Game) -> None:
    """Of a move that no tab made, once it is committed. To them it is another tab's."""
    hub.publish_from_thread(game.topic, [game.mode, "moved"])


class OtherTabs:
    """Nearly every game has one tab, so moves are published only once a second has said hello."""

    def __init__(self, socket: Socket, topic: str, on_move: Callable[[], None]) -> None:
        self._id = secrets.token_hex(8)
        self._topic = topic
        self._on_move = on_move
        self._has_company = False
        socket.listen(topic, self._hear)
        socket.listen(MISSED, self._catch_up)
        self._say("hello")

    def tell(self) -> None:
        if self._has_company:
            self._say("moved")

    def _catch_up(self, _payload: object) -> None:
        if self._has_company:
            self._on_move()

    def _say(self, word: str) -> None:
        hub.publish(self._topic, [self._id, word])

    def _hear(self, message: Any) -> None:
        sender, word = message
        if sender == self._id:
            return
        self._has_company = True
        if word == "hello":
            self._say("moved")  # As we may have, while the hello was on its way.
        else:
            self._on_move()
