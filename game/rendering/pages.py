"""What a page needs in order to include the board."""

from urllib.parse import urlencode

from django.conf import settings
from django.utils.safestring import mark_safe
from django.utils.translation import get_language

from game.engine.known_cards import KnownCards
from game.engine.moves import SLOT_NAMES
from game.engine.pyramid import ROWS
from game.engine.view import View
from game.models import Game
from game.play.session import GameSession
from game.rendering import board
from realtime.live import Regions


def board_of(game: Game) -> dict[str, object]:
    session = GameSession(game)
    view, mode = session.view(), session.mode
    if session.state.has_ended and not game.outcome:
        game = Game.objects.get(pk=game.pk)
    panel = mode.display.panel(game)
    result = board.result(game, panel, view.score) if game.outcome else ""
    regions = board.regions(
        view, _language(), mode, remark=board.remark(game, panel), result=result
    )
    regions |= mode.display.regions(game, session.state, _language())
    known = KnownCards(session.state.start).news(session.state) if session.has_begun else {}
    known["mark"] = session.marks.latest
    return _context(view, regions, game.socket_path, **known) | {"ranked": game.against_the_clock}


def undealt_board(
    mode: str, view: View, own_regions: Regions | None = None, **query: object
) -> dict[str, object]:
    """Its socket will deal, so that fetching the page stores nothing."""
    regions = board.regions(view, _language()) | (own_regions or {})
    socket_path = f"/ws/start/{mode}/?{urlencode(query)}".removesuffix("?")
    return _context(view, regions, socket_path) | {"ranked": view.ranked}


def cards_of(view: View) -> dict[str, object]:
    """For a board that is only looked at."""
    return _context(view, board.regions(view, _language()), "")


def _language() -> str:
    return get_language() or settings.LANGUAGE_CODE


def _context(view: View, regions: Regions, socket_path: str, **known: object) -> dict[str, object]:
    html = {region.removeprefix("slot-"): mark_safe(markup) for region, markup in regions.items()}
    known |= board.news(view)
    return {
        "view": view,
        "html": html,
        "rows": [[(SLOT_NAMES[place], html[SLOT_NAMES[place]]) for place in row] for row in ROWS],
        "status_element": mark_safe(board.status_element(view, None, **known)),
        "socket_path": socket_path,
    }
