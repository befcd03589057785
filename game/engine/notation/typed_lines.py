"""The lines of a typed text: their cards, without the comments and labels around them."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from game.engine.cards import PACK
from game.engine.notation.spelling import Word, plain, unknown_count, words_in
from game.engine.pyramid import PLACES, ROWS

_LINE_END = re.compile("(?:\r\0*){0,2}\n|[\r\x85\u2028\u2029]")
_EMBEDDED = re.compile(r'"deal"\s*:\s*"([^"]*)"|[?&]deal=([^&#]*)')
_IGNORED = re.compile(r"^\W*sep=.*|^```\w*$|#.*|^\s*\d+[.):](?!\S)")
_LABEL = re.compile(
    r"""[\s"',;]*(?P<label>
        (?:deals?|kabaler?|game|spil|cards|kort)(?:\ ?\d+(?=\s*(?:[:.]|$)))?
        | pyramid(?:en?)?
        | (?P<stock>stock|bunken?|talon)
        | (?:row|række)\ ?(?P<row>[1-7])
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)


class Label(NamedTuple):
    text: str
    cards_before: int  # In a deal that is written in the right order.


class Line(NamedTuple):
    number: int
    words: list[Word]
    labels: tuple[Label, ...] = ()  # From its own start, or from lines above that had no cards.
    after_blank: bool = False


def lines_in(text: str) -> Iterator[Line]:
    """The lines that have words on them, numbered as an editor would."""
    labels: list[Label] = []
    after_blank = True
    for number, typed in enumerate(_LINE_END.split(text), start=1):
        # Invisible characters part cards only if that reads better.
        readings = map(_labelled, dict.fromkeys(_content(typed, gap) for gap in ("", " ")))
        label, words = min(readings, key=lambda r: (unknown_count(r[1]), -len(r[1])))
        labels += [label] if label else []
        if words := _unnumbered(words):
            yield Line(number, words, tuple(labels), after_blank)
            labels, after_blank = [], False
        elif not label:
            after_blank = True


def _content(typed: str, gap: str) -> str:
    if found := _EMBEDDED.search(plain(typed, gap)):
        typed = found[1] or unquote(found[2] or "") or typed
    return _IGNORED.sub("", plain(typed, gap))


def _labelled(content: str) -> tuple[Label | None, list[Word]]:
    found = _LABEL.match(content)
    if not found:
        return None, words_in(content)
    before = len(PLACES) if found["stock"] else ROWS[int(found["row"] or 1) - 1].start
    return Label(found["label"], before), words_in(content[found.end() :])


def _unnumbered(words: list[Word]) -> list[Word]:
    """A spreadsheet may number its deals in the first column."""
    return words[1:] if len(words) > len(PACK) and words[0].text.isdecimal() else words
