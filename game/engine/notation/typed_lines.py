"""The lines of a typed text: their cards, apart from the titles, labels and numbers around them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from game.engine.cards import PACK
from game.engine.notation.labels import Label, Part
from game.engine.notation.pieces import DATE, Piece, pieces_in, which_lack_suits
from game.engine.notation.spelling import Word, ranks_in, words_in
from game.engine.pyramid import PLACES, ROWS

_LONGEST_TITLE = 20  # Words.
_ROW_LENGTHS = [len(row) for row in ROWS]
_HALVES = [len(PACK) - len(PLACES), len(PLACES)]
_ROW_ENDS = (r"[\])]", "/", r"\|", ";", ",", r"\.", "-", r"\s\s|\t", " ")
_NESTED_LIST = re.compile(r"\s*-\s+-\s|\s*\[")
_NUMBER = re.compile(r"\d{1,9}")
_AROUND_A_TITLE = " \t\"',;:=*#{}[]"


@dataclass(slots=True)
class Line:
    """A line of cards, or one row where a line holds several."""

    number: int
    words: list[Word]
    text: str = ""
    labels: list[Label] = field(default_factory=list)  # Its own, or from lines above it.
    after_blank: bool = False
    titles: list[str] = field(default_factory=list)  # Skipped above it or, at the end, below.
    comments: list[str] = field(default_factory=list)
    list_number: int | None = None
    is_disputed: bool = False  # Its deal could as well begin or end elsewhere.


def lines_in(text: str) -> Iterator[Line]:
    """The lines that have cards on them, or all that have words if none has."""
    pieces, lines = list(pieces_in(text)), list[Line]()
    line = Line(0, [], after_blank=True)  # It gathers what stands above its cards.
    for piece, lacks_suits in zip(pieces, which_lack_suits(pieces), strict=True):
        words = ranks_in(piece.text) if lacks_suits else piece.words
        cards = [] if _is_title(piece, words, lacks_suits) else _before_remark(words)
        remark = " ".join(word.text for word in words[len(cards) :])
        title = f"{piece.heading} {remark}" if cards or not words else piece.whole
        line.titles += filter(None, [title.strip(_AROUND_A_TITLE)])
        line.comments += filter(None, [piece.comment])
        if piece.label and (cards or not words or piece.label.part is Part.STOCK):
            line.labels.append(piece.label)
        if not cards:
            line.after_blank |= not piece.label
            continue
        line.after_blank |= bool(_NESTED_LIST.match(piece.text))
        line.words, *others = _rows(piece.text, cards, ranks_in if lacks_suits else words_in)
        line.number, line.text, line.list_number = piece.number, piece.whole, piece.list_number
        lines += [line, *(Line(piece.number, row) for row in others)]
        line = Line(0, [])
    for last in lines[-1:]:
        last.titles, last.comments = last.titles + line.titles, last.comments + line.comments
    _take_numbers(lines)
    yield from lines or (Line(each.number, each.words, each.whole) for each in pieces if each.words)


def _is_title(piece: Piece, words: list[Word], lacks_suits: bool) -> bool:
    """A title that is taken for cards, or the reverse, leaves no whole pack: it is never silent."""
    if not words or len(words) > _LONGEST_TITLE:
        return False
    if any(word.is_prose for word in words):
        return 2 * sum(word.is_card for word in words) < len(words) + words[0].is_prose
    is_named = piece.heading or (piece.label and piece.label.part in (Part.DEAL, Part.PYRAMID))
    is_number = all(word.text.isdecimal() for word in words)
    are_ranks = lacks_suits and all(word.lacks_suit for word in piece.words)
    return is_number and not are_ranks and bool(is_named or DATE.fullmatch(piece.text))


def _before_remark(words: list[Word]) -> list[Word]:
    """Text may follow a whole stock, pyramid or deal on its line."""
    ends = [at for at, word in enumerate(words, start=1) if word.is_card]
    is_whole = len(ends) in (*_HALVES, len(PACK))
    return words[: ends[-1]] if is_whole and any(w.is_prose for w in words[ends[-1] :]) else words


def _rows(text: str, words: list[Word], read: Callable[[str], list[Word]]) -> list[list[Word]]:
    """Brackets, slashes or the like may part the rows, or the stock from the pyramid."""
    for row_end in _ROW_ENDS if len(words) >= len(PLACES) - 1 else ():
        parts = [part for part in re.split(row_end, text) if part.strip()]
        if not 1 < len(parts) < len(words):
            continue
        rows = [row for row in map(read, parts) if row and not row[0].is_prose]
        lengths = [len(row) for row in rows]
        are_rows = len(set(lengths) & set(_ROW_LENGTHS)) >= len(ROWS) - 2
        if (are_rows or lengths == _HALVES) and [word for row in rows for word in row] == words:
            return rows
    return [words]


def _take_numbers(lines: list[Line]) -> None:
    """A bare number before cards is no card. Before ranks alone, only seven rows can show that."""
    counts, end_of_rows = (_ROW_LENGTHS, _ROW_LENGTHS[::-1]), 0
    for at, line in enumerate(lines):
        rows, (first, *rest) = lines[at : at + len(ROWS)], line.words
        has_room = [len(row.words) - 1 for row in rows] in counts
        if has_room and [row.words[0].rank for row in rows] in counts:
            end_of_rows = at + len(ROWS)
        if _NUMBER.fullmatch(first.text) and rest and (at < end_of_rows or rest[0].readings):
            line.list_number, line.words = int(first.text), rest
        line.after_blank |= 0 < (line.list_number or 0) < (lines[at - 1].list_number or 0)
