"""Game modes. A `Mode` holds the rules of one kind of game, and its `Display` what pages show."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, ClassVar, NamedTuple

from django.http import HttpRequest, HttpResponse

from game.engine.moves import Move
from game.engine.state import GameState
from game.engine.view import View
from game.models import Game
from players.models import Player
from players.visitors import Visitor
from realtime.live import Regions, Subject


class Lesson(NamedTuple):
    text: str
    move: Move | None = None  # To mark on the board.


class Suggestion(NamedTuple):
    label: str
    url: str
    is_running: bool = False  # A game of the player's whose clock runs. The front page shows it.
    until: datetime | None = None  # When that may no longer be so.


class Feed(NamedTuple):
    """Regions of a result that a shared subject keeps live. A panel's context lists its `feeds`."""

    subject: Callable[[str], Subject[Any]]  # For a language.
    shown: Regions  # As the result has them.
    query: Collection[str] = ()  # What a socket of its own would have asked for.


class Panel(NamedTuple):
    """A board's remark while the game lasts, and its result afterwards."""

    # For the template. Called after subscribing to the topics, so that no change is missed.
    context: Callable[[], dict[str, object]] = dict
    topics: Sequence[str] = ()  # A push on one of these redraws it.
    until: datetime | None = None  # So does this moment, up to a few seconds late.


class GameInTheWay(Exception):
    """Playing on from a review would throw away this newer game."""

    def __init__(self, game: Game) -> None:
        self.game = game


class Display:
    remark_template: ClassVar[str] = ""
    result_template: ClassVar[str] = "game/outcome.html"
    analysis_template: ClassVar[str] = "game/analysis.html"
    menu_template: ClassVar[str] = "game/menu.html"
    stuck_template: ClassVar[str] = "game/stuck.html"

    def page(self, request: HttpRequest, game: Game) -> HttpResponse | None:
        """The response at the game's own address, or None for the plain board."""
        return None

    def panel(self, game: Game) -> Panel:
        return Panel()

    def analysis(self, game: Game) -> dict[str, object]:
        """What the mode adds to the context of its owner's review."""
        return {}

    def invitation(self, player: Player) -> Suggestion | None:
        """What to play next, shown with the result of a game of any mode."""
        return None

    def stake_in(self, game: Game) -> dict[str, object]:
        """What an ended free game meant to this mode, for that game's result."""
        return {}

    # The rest run on the event loop at every move, so they must be quick and make no query.

    def regions(self, game: Game, state: GameState, language: str) -> Regions:
        """The mode's own parts of the board."""
        return {}

    def menu(self, game: Game) -> dict[str, object]:
        """What the mode adds to its menu's context. Games with equal values share a drawing."""
        return {}

    def lesson(self, view: View) -> Lesson | None:
        """Advice that is shown free and unasked."""
        return None

    def announce(self, game: Game, state: GameState) -> None:
        """Tells other pages of a committed move, the last included. May be called twice for one."""

    def announce_return(self, game: Game) -> None:
        """Tells other pages of a committed move that was made while the clock stood still."""


class Mode:
    name: ClassVar[str]  # Stored as `Game.mode`.
    display: ClassVar[Display] = Display()
    has_review: ClassVar[bool] = True
    review_waits: ClassVar[bool] = False  # Until `may_reveal`, as it can show an unturned card.
    has_challenges: ClassVar[bool] = False
    has_warnings: ClassVar[bool] = True  # In a relaxed game, of a move that would lose it.
    # Its page deals anew once the game has ended, so the result needs the game's own address.
    page_moves_on: ClassVar[bool] = False
    # Thousands may open it at once, so their sockets queue.
    draws_crowds: ClassVar[bool] = False
    related: ClassVar[tuple[str, ...]] = ()  # What `may_reveal` reads, for `select_related`.

    def open(self, visitor: Visitor, query: Mapping[str, str]) -> Game | None:
        """Finds or deals the game for a socket at /ws/start/<name>/. None refuses it."""
        return None

    def crowd(self, game: Game) -> str:
        """The room in `presence` that an open board counts in, if any. Makes no query."""
        return ""

    def note_dealt(self, game: Game) -> None:
        """Runs before a page or a socket is first shown the cards."""

    def record_ending(self, game: Game, view: View) -> None:
        """Runs inside the transaction that stores the game's last row."""

    def may_reveal(self, game: Game) -> bool:
        """Whether the owner of this ended game may see its whole deal."""
        return True

    def continuation(self, game: Game) -> Game | None:
        """A new game for playing on from a review, or None for free play. See `GameInTheWay`."""
        return None


MODES: dict[str, Mode] = {}
# By a mode's name: takes what its result tells only once, in a language. The page that ended the
# game is sent that just after the result, which is drawn with `is_sent_news`.
NEWS: dict[str, Callable[[Game, str], Regions]] = {}


def register(*modes: Mode) -> None:
    MODES.update({mode.name: mode for mode in modes})


def invitation_for(player: Player) -> Suggestion | None:
    """The first invitation that any mode has for the player."""
    return next(filter(None, (display.invitation(player) for display in _displays())), None)


def stake_in(game: Game) -> dict[str, object]:
    """The first stake that any mode has in this free game."""
    return next(filter(None, (display.stake_in(game) for display in _displays())), {})


def _displays() -> Iterable[Display]:
    return dict.fromkeys(mode.display for mode in MODES.values())
