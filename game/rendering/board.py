"""Draws a player's view as regions of HTML, the same for a page and for a socket.

Rendering every slot costs several times the rest of a move, so fragments are cached by what they
show and by language. Nothing here is given a position.
"""

import json
import re
from collections.abc import Sequence
from functools import cache, lru_cache

from django.template.loader import render_to_string
from django.utils import translation
from django.utils.html import escape

from game.engine.cards import Card
from game.engine.moves import SLOT_NAMES, Move, Removal
from game.engine.pyramid import PLACES, ROW_OF, ROWS, open_places
from game.engine.scoring import Score
from game.engine.view import Status, View
from game.models import Game, Outcome
from game.play.modes import Lesson, Mode, invitation_for
from game.play.winnability import was_hopeless
from game.rendering import words
from realtime.pushes import Regions, fragment

_SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
_REGION_OF = [f"slot-{SLOT_NAMES[place]}" for place in PLACES]
_FACE_DOWN = '<span class="card back" data-card="down"></span>'
_compact_json = json.JSONEncoder(separators=(",", ":")).encode
_BETWEEN_TAGS = re.compile(r"(?<=>)\s*\n\s*|\s*\n\s*(?=<)")


def regions(
    view: View,
    language: str,
    *,
    since: View | None = None,
    lesson: Lesson | None = None,
    remark: str = "",
    result: str = "",
    may_give_up: bool = True,
) -> Regions:
    """Leaves out the pyramid's places that are as they were in `since`, a view of the same game."""
    drawn = {
        _REGION_OF[place]: _place(language, place, view.in_play[place])
        if place in view.in_play
        else _FACE_DOWN * (view.left >> place & 1)
        for place in (_changed_places(since, view) if since else PLACES)
    }
    paused = view.status is Status.PAUSED
    stock = {"count": view.stock_count, "has_waste": view.waste_count > 0}
    drawn["slot-stock"] = _cached("game/slots/stock.html", language, **stock)
    drawn["slot-w"] = _waste(language, view.waste_top, view.under_waste, view.waste_count)
    drawn["slot-discard"] = _discard(language, view.discard, view.discard_count)
    drawn["message"] = _message(language, view, lesson)
    drawn["refusal"] = ""
    drawn["remark"] = "" if result else remark
    drawn["panel"] = (
        _cached("game/paused.html", language, may_give_up=may_give_up) if paused else result
    )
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
        "pause": in_play and not view.ranked,
    }
    fields = {
        "status": view.status,
        "runs": view.clock_runs,
        "can": [name for name, is_allowed in allowed.items() if is_allowed],
        "hint": marks(view.hint.move) if view.hint else [],
        "lesson": marks(lesson.move) if lesson else [],
        "paid": view.hint_is_paid,
        "moves": view.score.moves,
        "ms": view.score.ms,
    }
    return f"<i id=\"status\" hidden data-json='{_compact_json(fields | more)}'></i>"


def refusal(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>'


def menu(game: Game, mode: Mode) -> str:
    """Names the game, which a page that its socket deals can't."""
    return render_to_string(mode.menu_template, {"game": game, "mode": mode}).strip()


def result(game: Game, mode: Mode, score: Score) -> str:
    """Of a game that has ended. Queries the database."""
    game = game if game.outcome else Game.objects.get(pk=game.pk)
    hopeless = was_hopeless(game)
    context = {
        "game": game,
        "mode": mode,
        "score": score,
        "was_hopeless": hopeless,
        "was_lost": mode.has_review and game.outcome != Outcome.WON and hopeless is False,
        "invitation": cache(lambda: invitation_for(game.player)),  # Asked only if it is shown.
    }
    return render_to_string(mode.result_template, context | mode.result_context(game))


def marks(move: Move | None) -> list[str]:
    if move is None:
        return ["undo"]
    return [SLOT_NAMES[slot] for slot in move.slots] if isinstance(move, Removal) else ["stock"]


def _message(language: str, view: View, lesson: Lesson | None) -> str:
    if view.hint and view.hint.move:
        return f'<p class="note">{escape(words.hint_text(view.hint.move, view))}</p>'
    if view.hint:
        return _cached("game/lost.html", language, steps=view.hint.steps_back)
    if view.stuck:
        return _cached(
            "game/stuck.html", language, hint_is_paid=view.hint_is_paid, ranked=view.ranked
        )
    return f'<p class="note">{escape(lesson.text)}</p>' if lesson else ""


@lru_cache(maxsize=4096)
def _place(language: str, place: int, card: Card) -> str:
    row = ROW_OF[place] + 1
    number, face = place - ROWS[row - 1].start + 1, _card(language, card)
    return _cached("game/slots/place.html", language, card=face, row=row, number=number)


def _waste(language: str, top: Card | None, under: Card | None, count: int) -> str:
    # Cached in parts: there are too many pairs of cards to keep whole.
    label = _cached("game/slots/waste.html", language, count=count)
    if top is None:
        return label + _FACE_DOWN * (count > 0)
    return label + (_beneath(under) if under else "") + _card(language, top)


def _discard(language: str, cards: Sequence[Card], count: int) -> str:
    label = _cached("game/slots/discard.html", language, count=count)
    return label + (_card(language, cards[-1]) if cards else _FACE_DOWN * (count > 0))


@lru_cache(maxsize=128)
def _card(language: str, card: Card) -> str:
    with translation.override(language):
        name = words.card_name(card)
    return _cached("game/slots/card.html", language, name=name, **_face(card))


@lru_cache(maxsize=64)
def _beneath(card: Card) -> str:
    return _cached("game/slots/beneath.html", "en", **_face(card))


def _face(card: Card) -> dict[str, object]:
    return {"card": card, "value": card.value, "suit": _SUITS[card.suit]}


@lru_cache(maxsize=8192)
def _cached(template: str, language: str, **context: object) -> str:
    return _BETWEEN_TAGS.sub("", fragment(template, language, **context))
