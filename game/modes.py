"""The hooks through which the daily, or any other way of playing, takes part in a game."""

from datetime import datetime
from typing import ClassVar, NamedTuple

from django.template.loader import render_to_string

from game.engine.moves import Move
from game.engine.scoring import Score
from game.engine.view import View
from game.models import Game
from players.models import Player


class Lesson(NamedTuple):
    text: str
    move: Move


class Mode:
    name: ClassVar[str]

    def open(self, player: Player) -> Game | None:
        """The game for a socket that names only this mode, if it can be started that way."""
        return None

    def record_win(self, game: Game, score: Score, at: datetime) -> None:
        """Runs inside the transaction that stores the winning move."""

    def announce_win(self, game: Game) -> None:
        """Runs on the event loop once that transaction has committed."""

    def result(self, game: Game, score: Score) -> str:
        """The HTML that a won board shows. May query the database."""
        return render_to_string("game/outcome.html", {"score": score})

    def remark(self, game: Game) -> str:
        """HTML that stays beside the board while the game lasts. May query the database."""
        return ""

    def lesson(self, view: View) -> Lesson | None:
        """Advice that is shown free and unasked."""
        return None


MODES: dict[str, Mode] = {}


def register(mode: Mode) -> None:
    MODES[mode.name] = mode
