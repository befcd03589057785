"""The hooks through which the daily, or any other way of playing, takes part in a game."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import ClassVar, NamedTuple

from django.db.models import Q

from game.engine.moves import Move
from game.engine.state import GameState
from game.engine.view import View
from game.models import Game
from players.models import Player
from players.visitors.visitor import Visitor
from realtime.pushes import Regions

RECORDINGS = 10  # Enough for each mode to offer.


class Lesson(NamedTuple):
    text: str
    move: Move | None = None  # To mark on the board.


class Suggestion(NamedTuple):
    label: str
    url: str
    is_running: bool = False  # A game of the player's whose clock runs. The front page shows it.
    until: datetime | None = None  # When that may no longer be so.


class Mode:
    name: ClassVar[str]
    result_template: ClassVar[str] = "game/outcome.html"
    menu_template: ClassVar[str] = "game/menu.html"
    stuck_template: ClassVar[str] = "game/stuck.html"
    page_template: ClassVar[str] = "game/game.html"  # At the game's own address.
    # What `may_reveal` reads, to be fetched along with many games at once.
    related: ClassVar[tuple[str, ...]] = ()
    has_review: ClassVar[bool] = True
    shows_presence: ClassVar[bool] = False
    has_challenges: ClassVar[bool] = False
    has_warnings: ClassVar[bool] = True  # In a relaxed game, of a move that would lose it.
    # Its page deals anew once the game has ended, so the result needs the game's own address.
    page_moves_on: ClassVar[bool] = False
    draws_crowds: ClassVar[bool] = False  # Thousands may `open` it in the same moment.

    def open(self, visitor: Visitor, query: Mapping[str, str]) -> Game | None:
        """The game for a socket that names only this mode, if it can be started that way."""
        return None

    def home(self, game: Game) -> str | None:
        """The page that shows this game, if it has a better one than its own address."""
        return None

    def page_context(self, game: Game) -> dict[str, object]:
        """More for `page_template`. May query the database."""
        return {}

    def regions(self, game: Game, state: GameState, language: str) -> Regions:
        """Parts of its own board that follow the moves. Drawn on the event loop, for each frame."""
        return {}

    def note_dealt(self, game: Game) -> None:
        """Runs before a page or a socket is first shown the cards. May query the database."""

    def announce_move(self, game: Game, state: GameState) -> None:
        """Runs on the event loop after each committed move, so it must be quick."""

    def record_ending(self, game: Game, view: View) -> None:
        """Runs inside the transaction that stores the game's last row."""

    def announce_ending(self, game: Game) -> None:
        """Runs on the event loop once that transaction has committed."""

    def result_context(self, game: Game) -> dict[str, object]:
        """More for `result_template`, which an ended game shows. May query the database."""
        return {}

    def may_review(self, game: Game) -> bool:
        """Whether the owner of this ended game may see its review and par."""
        return self.has_review

    def may_reveal(self, game: Game) -> bool:
        """Whether the owner of this ended game may see its deal solved."""
        return True

    def recordings(self, deals: Q) -> list[Game]:
        """A few real wins of such deals, which a stranger may be shown."""
        return []

    def continuation(self, game: Game) -> Game:
        """A new unranked game of the same deal, for playing on from a review."""
        raise NotImplementedError

    def game_in_the_way(self, game: Game) -> Game | None:
        """One in progress that `continuation` would throw away."""
        return None

    def remark(self, game: Game) -> str:
        """HTML that stays beside the board while the game lasts. May query the database."""
        return ""

    def topics(self, game: Game) -> Iterable[str]:
        """Hub topics on which an open board draws its remark or result again.

        Asked when the socket opens, when the game ends and at each redraw. May query the database.
        """
        return ()

    def next_change(self, game: Game) -> datetime | None:
        """A moment at which it does so unasked, up to a few seconds late. Asked with `topics`."""
        return None

    def invitation(self, player: Player) -> Suggestion | None:
        """What to play next, for the result of a game of any mode. May query the database."""
        return None

    def lesson(self, view: View) -> Lesson | None:
        """Advice that is shown free and unasked."""
        return None


MODES: dict[str, Mode] = {}


def invitation_for(player: Player) -> Suggestion | None:
    """The first that any mode has."""
    return next(filter(None, (mode.invitation(player) for mode in MODES.values())), None)


def register(*modes: Mode) -> None:
    MODES.update({mode.name: mode for mode in modes})
