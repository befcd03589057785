"""The hooks through which the daily, or any other way of playing, takes part in a game."""

from typing import ClassVar, NamedTuple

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
    result_template: ClassVar[str] = "game/outcome.html"
    # What `may_reveal` reads, to be fetched along with many games at once.
    related: ClassVar[tuple[str, ...]] = ()
    has_review: ClassVar[bool] = True
    shows_presence: ClassVar[bool] = False
    has_challenges: ClassVar[bool] = False

    def open(self, player: Player) -> Game | None:
        """The game for a socket that names only this mode, if it can be started that way."""
        return None

    def record_ending(self, game: Game, score: Score) -> None:
        """Runs inside the transaction that stores the win or the giving up."""

    def announce_ending(self, game: Game) -> None:
        """Runs on the event loop once that transaction has committed."""

    def result_context(self, game: Game) -> dict[str, object]:
        """More for `result_template`, which an ended game shows. May query the database."""
        return {}

    def may_reveal(self, game: Game) -> bool:
        """Whether the owner of this ended game may see its deal solved."""
        return True

    def continuation(self, game: Game) -> Game:
        """A new unranked game of the same deal, for playing on from a review."""
        raise NotImplementedError

    def remark(self, game: Game) -> str:
        """HTML that stays beside the board while the game lasts. May query the database."""
        return ""

    def lesson(self, view: View) -> Lesson | None:
        """Advice that is shown free and unasked."""
        return None


MODES: dict[str, Mode] = {}


def register(mode: Mode) -> None:
    MODES[mode.name] = mode
