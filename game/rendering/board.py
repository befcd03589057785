"""Draws a player's view as regions of HTML, the same for a page and for a socket.

Rendering every slot costs several times the rest of a move, so fragments are cached by what they
show and by language. They are drawn from a `View`, which holds no hidden card.
"""

import json
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.staticfiles.storage import staticfiles_storage
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.html import escape
from django.utils.safestring import mark_safe

from game.dealing.solutions import was_hopeless
from game.engine.cards import KING, Card
from game.engine.known_cards import KnownCards
from game.engine.moves import SLOT_NAMES, Action, Move, Removal, Turn
from game.engine.pyramid import PLACES, ROW_OF, ROWS, open_places
from game.engine.scoring import Score
from game.engine.view import Status, View
from game.models import Game, Outcome
from game.play.modes import MODES, Lesson, Mode, Panel, invitation_for
from game.play.session import GameSession
from game.rendering import words
from realtime.live import Regions, fragment

_REGION_OF = [f"slot-{SLOT_NAMES[place]}" for place in PLACES]
_FACE_DOWN = '<span class="card back" data-card="down"></span>'
_DIGITS = "%d" * KING
_PLAIN = Mode()
_compact_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_BETWEEN_TAGS = re.compile(r"(?<=>)\s*\n\s*|\s*\n\s*(?=<)")


def build_id() -> str:
    """Changes with any script or style sheet. While debugging, there is no manifest to tell by."""
    return getattr(staticfiles_storage, "manifest_hash", "") or "unhashed"


def regions(
    view: View,
    language: str,
    mode: Mode = _PLAIN,
    *,
    since: View | None = None,
    lesson: Lesson | None = None,
    remark: str = "",
    result: str = "",
    bare: bool = False,
) -> Regions:
    """Leaves out the pyramid's places that are as they were in `since`, a view of the same game.

    `bare` leaves out what the page can add itself: faces, captions and the waste's second card.
    """
    drawn = {
        _REGION_OF[place]: _place(language, place, card, bare, place in view.covered)
        if (card := view.in_play.get(place) or view.covered.get(place))
        else _FACE_DOWN * (view.left >> place & 1)
        for place in (_changed_places(since, view) if since else PLACES)
    }
    paused = view.status is Status.PAUSED
    stock, waste = view.stock_count, view.waste_count
    discarded = view.discard[-1] if view.discard else None
    if view.rules.stock_in_play:
        drawn["slot-s"] = _top(language, view.stock_top, stock, bare)
        drawn["slot-stock"] = _turner(language, stock > 0, waste > 0 and view.recycles_left != 0)
    else:
        drawn["slot-stock"] = _stock(language, stock > 0, waste > 0)
    if view.recycles_left is not None:
        drawn["passes"] = _cached("game/classic.html#passes", language, **words.passes(view))
    drawn["slot-w"] = _top(language, view.waste_top, waste, bare)
    drawn["slot-discard"] = _top(language, discarded, view.discard_count, bare)
    if not bare:
        if view.under_waste:
            drawn["slot-w"] = _beneath(view.under_waste) + drawn["slot-w"]
        for pile, count in (("stock", stock), ("w", waste), ("discard", None)):
            region = "slot-s" if pile == "stock" and "slot-s" in drawn else f"slot-{pile}"
            drawn[region] = _caption(language, pile, count) + drawn[region]
    drawn["message"] = _message(language, view, lesson, mode.display.stuck_template)
    drawn["refusal"] = ""
    drawn["remark"] = "" if result else remark
    drawn["panel"] = _cached("game/paused.html", language) if paused else result
    return drawn


def _changed_places(before: View, after: View) -> Sequence[int]:
    if before.status is not after.status:
        return PLACES  # Dealing and pausing turn cards without moving any.
    return _moved_or_turned(before.left, after.left)


@lru_cache(maxsize=8192)
def _moved_or_turned(before: int, after: int) -> list[int]:
    turned = {*open_places(before)} ^ {*open_places(after)}
    return [place for place in PLACES if place in turned or (before ^ after) >> place & 1]


def status_element(view: View, lesson: Lesson | None = None, **more: object) -> str:
    """What the scripts copy onto the board and its buttons, as JSON.

    Every value is a number or one of our own words, so none needs escaping.
    """
    in_play = view.status is Status.PLAYING
    allowed = {
        "undo": view.can_undo,
        "redo": view.can_redo,
        "rewind": view.hint and view.hint.steps_back,
        "hint": in_play,
        "restart": in_play,
        "give-up": in_play or view.status is Status.PAUSED,
        "pause": in_play and not view.ranked and not view.way.is_relaxed,
    }
    fields = {
        "status": view.status,
        "runs": view.clock_runs,
        "can": [name for name, is_allowed in allowed.items() if is_allowed],
        "hint": marks(view.hint.move) if view.hint else [],
        "lesson": marks(lesson.move) if lesson and lesson.move else [],
        "paid": view.hint_is_paid,
        "moves": view.score.moves,
        "ms": view.score.ms,
    }
    if view.recycles_left is not None:
        fields["recycles"] = view.recycles_left
    return f"<i id=\"status\" hidden data-json='{_compact_json(fields | more)}'></i>"


def news(view: View, since: View | None = None) -> dict[str, object]:
    """The status fields that are told only when they differ from `since`."""
    fields: dict[str, object] = {}
    if since is None:
        is_open = view.way.is_open or view.rules.pyramid_face_up
        fields |= {"relaxed": view.way.is_relaxed, "open": is_open}
        if not view.rules.is_ordinary:
            fields["rules"] = view.rules.name
    if since is None or since.discard != view.discard:
        fields["count"] = [_DIGITS % tuple(counts) for counts in view.card_count]
    return fields


def warning(action: Action, view: View) -> str:
    """Warns of a losing move, and offers to make it anyway."""
    word = "stock" if isinstance(action, Turn) else str(action)  # As the page would send it.
    context = {"do": word, "move": words.action_text(action, view)}
    return render_to_string("game/warning.html", context).strip()


def refusal(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>'


def menu(game: Game, mode: Mode) -> Regions:
    """The game's part of the dialogs. The socket sends it, since a page may precede its game."""
    context = mode.display.menu(game) | {
        "has_review": mode.has_review,
        "is_race": bool(game.deadline),
        "against_the_clock": game.against_the_clock,
    }
    link = ""
    if mode.has_challenges and not game.is_gentle:
        link = render_to_string("game/to_challenge.html", {"game": game}).strip()
    return {
        "menu": fragment(mode.display.menu_template, _language(), **context),
        "to-challenge": link,
    }


def remark(game: Game, panel: Panel) -> str:
    """The remark beside the board while the game lasts. Queries the database."""
    template = MODES[game.mode].display.remark_template
    context = panel.context() if template and not game.outcome else None
    return fragment(template, _language(), **context) if context else ""


def result(game: Game, panel: Panel, score: Score) -> str:
    """The result panel of a finished game. Queries the database."""
    mode, hopeless = MODES[game.mode], was_hopeless(game)
    context = {
        "game": game,
        "mode": mode,
        "score": score,
        "was_hopeless": hopeless,
        "was_lost": mode.has_review and game.outcome != Outcome.WON and hopeless is False,
        "invitation": cache(lambda: invitation_for(game.player)),  # Asked only if it is shown.
    }
    return render_to_string(mode.display.result_template, context | panel.context())


def marks(move: Move | None) -> list[str]:
    if move is None:
        return ["undo"]
    return [SLOT_NAMES[slot] for slot in move.slots] if isinstance(move, Removal) else ["stock"]


def _message(language: str, view: View, lesson: Lesson | None, stuck_template: str) -> str:
    if view.hint and view.hint.move:
        return f'<p class="note">{escape(words.hint_text(view.hint.move, view))}</p>'
    if view.hint:
        return _cached("game/lost.html", language, steps=view.hint.steps_back)
    if view.stuck:
        is_spent = view.recycles_left == 0 and not view.stock_count
        context = {"ranked": view.ranked, "hint_is_paid": view.hint_is_paid, "is_spent": is_spent}
        return _cached(stuck_template, language, **context)
    if lesson is None:
        return ""
    return f'<p class="note{"" if lesson.move else " why"}">{escape(lesson.text)}</p>'


@lru_cache(maxsize=8192)
def _place(language: str, place: int, card: Card, bare: bool, is_covered: bool) -> str:
    row = ROW_OF[place] + 1
    number, face = place - ROWS[row - 1].start + 1, _card(language, card, bare, is_covered)
    return _cached("game/slots/snippets.html#place", language, card=face, row=row, number=number)


@cache
def _stock(language: str, is_full: bool, has_waste: bool) -> str:
    return _cached("game/slots/stock.html", language, is_full=is_full, has_waste=has_waste)


def _turner(language: str, can_draw: bool, can_recycle: bool) -> str:
    """Where a tap on the stock picks its top card, drawing has a button of its own."""
    return _cached("game/classic.html#turner", language, can_draw=can_draw, can_recycle=can_recycle)


def _caption(language: str, pile: str, count: int | None) -> str:
    return _cached("game/slots/snippets.html#caption", language, pile=pile, count=count)


def _top(language: str, card: Card | None, count: int, bare: bool) -> str:
    return _card(language, card, bare) if card else _FACE_DOWN * (count > 0)


@lru_cache(maxsize=512)
def _card(language: str, card: Card, bare: bool, is_covered: bool = False) -> str:
    with translation.override(language):
        name = words.card_name(card)
    context = {"name": name, "bare": bare, "is_covered": is_covered, **_face(card)}
    return _cached("game/slots/card.html", language, **context)


@lru_cache(maxsize=64)
def _beneath(card: Card) -> str:
    return _cached("game/slots/beneath.html", "en", **_face(card))


def _face(card: Card) -> dict[str, object]:
    return {"card": card, "value": card.value, "suit": words.SUIT_NAMES[card.suit]}


@lru_cache(maxsize=8192)
def _cached(template: str, language: str, **context: object) -> str:
    return _BETWEEN_TAGS.sub("", fragment(template, language, **context))


def board_of(game: Game) -> dict[str, object]:
    """The context that a page needs in order to include the game's board."""
    session = GameSession(game)
    view, mode = session.view(), session.mode
    if session.state.has_ended and not game.outcome:
        game = Game.objects.get(pk=game.pk)
    panel = mode.display.panel(game)
    ending = result(game, panel, view.score) if game.outcome else ""
    drawn = regions(view, _language(), mode, remark=remark(game, panel), result=ending)
    drawn |= mode.display.regions(game, session.state, _language())
    known = KnownCards(session.state.start).news(session.state) if session.has_begun else {}
    known["mark"] = session.marks.latest
    kind = {"ranked": game.against_the_clock, "is_fresh": game.is_fresh and not game.outcome}
    return _context(view, drawn, game.socket_path, **known) | kind


def undealt_board(
    mode: str, view: View, own_regions: Regions | None = None, **query: object
) -> dict[str, object]:
    """The context of a board whose socket will deal, so that fetching the page stores nothing."""
    drawn = regions(view, _language()) | (own_regions or {})
    socket_path = f"/ws/start/{mode}/?{urlencode(query)}".removesuffix("?")
    return _context(view, drawn, socket_path) | {"ranked": view.ranked}


def cards_of(view: View) -> dict[str, object]:
    """The context of a read-only board."""
    return _context(view, regions(view, _language()), "")


def _language() -> str:
    return translation.get_language() or settings.LANGUAGE_CODE


def _context(view: View, drawn: Regions, socket_path: str, **known: object) -> dict[str, object]:
    html = {region.removeprefix("slot-"): mark_safe(markup) for region, markup in drawn.items()}
    known |= news(view)
    return {
        "view": view,
        "html": html,
        "rows": [[(SLOT_NAMES[place], html[SLOT_NAMES[place]]) for place in row] for row in ROWS],
        "status_element": mark_safe(status_element(view, None, **known)),
        "socket_path": socket_path,
    }
