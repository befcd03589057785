"""What people write beside the cards to say which part of the deal they are."""

import re
from enum import Enum
from typing import NamedTuple

from game.engine.notation.spelling import words_in

_STOCK = r"""stock(?:[ _]?pile)? | (?:draw[ _]?)?pile | talon(?:en)? | (?:kort|træk)?bunken?
    | rest(?:en)? | reserve | hand | hånd(?:en)?"""
_PYRAMID = r"pyramid(?:en?)? | tableau | board | rows | rækker(?:ne)?"
_NAMES = rf"""
    (?P<deal>(?:deals?|kabaler?|game|spil|cards?|code|kort|nr|no)
        (?:\ n[ro])? (?:\.?\ ?\#?\d+(?=\s*(?:[:.]|$)))?)
    | (?P<stock>{_STOCK})
    | (?P<deck>deck|pack|kortspil(?:let)?)
    | (?P<pyramid>{_PYRAMID})
    | (?P<row>(?:row|række|raekke)(?:[ _]?(?P<number>[1-7]))?)
"""
_FLAGS = re.IGNORECASE | re.VERBOSE
_PUNCTUATION = r"""[\s"',;:.(){}\[\]*_=/|>-]*"""
_SIZE = r"(?:\W*2[48]\ ?(?:cards|kort)\)? | \s*\(2[48]\))?"
_KNOWN = re.compile(rf"{_PUNCTUATION}(?:the\ )?(?P<name>{_NAMES})(?![^\W_]){_SIZE}", _FLAGS)
_BEFORE_COLON = re.compile("([^:=]{1,80})[:=]")
_MENTIONS_STOCK = re.compile(rf"\b(?:{_STOCK})\b", _FLAGS)
_MENTIONS_PYRAMID = re.compile(rf"\b(?:{_PYRAMID}|row|række)\b", _FLAGS)
_IN_MID_LINE = re.compile(rf"\b(?:{_NAMES})\b", _FLAGS)
_ENOUGH_FOR_CARDS = 24  # Letters. Fewer before a label are taken for part of it.

# Words for another order than the usual. Rows of 1 to 7 cards settle what the first two say.
_ROW_ORDER = re.compile(
    r"\b(?:bottom[ -]row|nederste række|bundrække\w*|stock first|bunken først)\b", re.IGNORECASE
)
_FROM_BELOW = re.compile(r"\b(?<!to )(?<!til )(?:bottom|nederst\w*|nedefra|bund(?:en)?)\b", re.I)
_BACKWARDS = re.compile(
    r"""\b(?:revers\w+ | backwards? | mirror\w* | right[ -]to[ -]left | from\ the\ right
    | (?:top|first)(?:\ card)?\ (?:is\ )?last | last(?:\ card)?\ (?:is\ )?(?:drawn\ )?first
    | columns? | diagonal\w* | omvendt | baglæns | bagfra | spejl\w* | fra\ højre
    | højre\ (?:mod|til) | sidste\ kort\ først | øverste(?:\ kort)?\ sidst
    | kolonne\w* | søjle\w*)\b""",
    _FLAGS,
)


class Part(Enum):
    DEAL = "deal"
    PYRAMID = "pyramid"
    ROW = "row"
    STOCK = "stock"
    DECK = "deck"  # The stock, or the whole pack.


class Label(NamedTuple):
    text: str
    part: Part = Part.DEAL
    row: int | None = None


class Labelled(NamedTuple):
    label: Label | None
    heading: str  # What stood before a colon, if it is more than a label.
    rest: str


def labelled(text: str) -> Labelled:
    head = _BEFORE_COLON.match(text)
    if head and not label_in(head[1]):
        words = words_in(head[1])
        # Some words spell cards: "card" is an ace of clubs and ruder dame.
        if sum(word.is_prose for word in words) > sum(word.is_card for word in words):
            is_stock = _MENTIONS_STOCK.search(head[1]) and not _MENTIONS_PYRAMID.search(head[1])
            label = Label(head[1].strip(), Part.STOCK) if is_stock else None
            return Labelled(label, head[1], text[head.end() :])
    found = _KNOWN.match(text)
    return Labelled(_label(found), "", text[found.end() :]) if found else Labelled(None, "", text)


def label_in(text: str) -> Label | None:
    """Only if the text is a label and nothing more."""
    found = _KNOWN.match(text)
    return _label(found) if found and re.fullmatch(_PUNCTUATION, text[found.end() :]) else None


def split_at_labels(text: str) -> list[str]:
    """A line may hold both pyramid and stock."""
    pieces, start = [], 0
    for found in _IN_MID_LINE.finditer(text):
        before = text[start : found.start()]
        if ":" in before or "=" in before or len(before.strip()) >= _ENOUGH_FOR_CARDS:
            pieces.append(before)
            start = found.start()
    return [*pieces, text[start:]]


def other_order_in(text: str, *, has_rows: bool) -> str | None:
    """The words in a title or a comment that tell of an order which the lines don't show."""
    text = _ROW_ORDER.sub("", text) if has_rows else text
    is_settled = has_rows and not _MENTIONS_STOCK.search(text)
    patterns = [_BACKWARDS] if is_settled else [_BACKWARDS, _ROW_ORDER, _FROM_BELOW]
    return next((found[0] for pattern in patterns if (found := pattern.search(text))), None)


def _label(found: re.Match[str]) -> Label:
    part = next(part for part in Part if found[part.value])
    return Label(found["name"], part, int(found["number"]) if found["number"] else None)
