"""The lines of a typed text: their cards, apart from the titles, labels and numbers around them."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from game.engine.cards import PACK
from game.engine.notation.labels import Label, Part
from game.engine.notation.pieces import DATE, Piece, pieces_in, which_lack_suits
from game.engine.notation.spelling import Word, ranks_in, words_in
from game.engine.pyramid import PLACES, ROWS

__all__ = ["Label", "Line", "lines_in"]

_LONGEST_TITLE = 20  # Words.
_ROW_LENGTHS = [len(row) for row in ROWS]
_ROW_ENDS = [
    re.compile(each) for each in (r"[\])]", "/", r"\|", ";", ",", r"\.", "-", r"\s\s|\t", " ")
]
_NESTED_LIST = re.compile(r"\s*-\s+-\s|\s*\[")
_AROUND_A_TITLE = " \t\"',;:=*#{}[]"


class Line(NamedTuple):
    """A line of cards, or one row where a line holds several."""

    number: int
    words: list[Word]
    labels: tuple[Label, ...] = ()  # From its own start, or from lines above that had no cards.
    after_blank: bool = False
    titles: tuple[str, ...] = ()  # Skipped above it or, after the last line, below.
    comments: tuple[str, ...] = ()
    list_number: int | None = None
    end: int = 0  # The cell or the column of its last card.


def lines_in(text: str) -> Iterator[Line]:
    """The lines that have cards on them, or all that have words if none has."""
    pieces = list(pieces_in(text))
    lines = _without_row_numbers(_lines(pieces))
    yield from lines or (Line(piece.number, piece.words) for piece in pieces if piece.words)


def _lines(pieces: list[Piece]) -> list[Line]:
    lines: list[Line] = []
    labels: list[Label] = []
    titles: list[str] = []
    comments: list[str] = []
    after_blank = True
    for piece, lacks_suits in zip(pieces, which_lack_suits(pieces), strict=True):
        words = ranks_in(piece.text) if lacks_suits else _unnumbered(piece.words)
        is_title = _is_title(piece, words, lacks_suits)
        if not is_title and (remark := _remark_after(words)):
            titles.append(" ".join(word.text for word in remark))
            words = words[: -len(remark)]
        if title := (piece.whole if is_title else piece.heading).strip(_AROUND_A_TITLE):
            titles.append(title)
        if piece.label and (not is_title or piece.label.part is Part.STOCK):
            labels.append(piece.label)
        comments += [piece.comment] if piece.comment else []
        if is_title or not words:
            after_blank = after_blank or not piece.label
            continue
        first, *others = _rows(piece.text, words, ranks_in if lacks_suits else words_in)
        after_blank = after_blank or bool(_NESTED_LIST.match(piece.text))
        around = tuple(labels), after_blank, tuple(titles), tuple(comments), piece.list_number
        lines += [Line(piece.number, first, *around, _end(piece.text))]
        lines += [Line(piece.number, row) for row in others]
        labels, titles, comments, after_blank = [], [], [], False
    if lines:
        last = lines[-1]
        lines[-1] = last._replace(
            titles=(*last.titles, *titles), comments=(*last.comments, *comments)
        )
    return lines


def _is_title(piece: Piece, words: list[Word], lacks_suits: bool) -> bool:
    """A title that is taken for cards, or the reverse, leaves no whole pack: it is never silent."""
    cards = sum(word.is_card for word in words)
    if not words or len(words) > _LONGEST_TITLE:
        return False
    if any(word.is_prose for word in words):
        return 2 * cards < len(words) + words[0].is_prose
    is_named = piece.heading or (piece.label and piece.label.part in (Part.DEAL, Part.PYRAMID))
    is_number = all(word.text.isdecimal() for word in words)
    if is_number and piece.heading.endswith('"') and not piece.label:  # A key in JSON.
        return True
    return not lacks_suits and is_number and bool(is_named or DATE.fullmatch(piece.text))


def _remark_after(words: list[Word]) -> list[Word]:
    """Text that follows a whole stock, pyramid or deal on its line."""
    cards = next((at for at, word in enumerate(words) if not word.is_card), len(words))
    rest = words[cards:]
    is_text = any(word.is_prose for word in rest) and not any(word.is_card for word in rest)
    return rest if is_text and cards in (len(PACK) - len(PLACES), len(PLACES), len(PACK)) else []


def _end(text: str) -> int:
    cards = text.rstrip(" \t,;|\"'])")
    return sum(map(cards.count, "\t,;")) or len(cards)


def _unnumbered(words: list[Word]) -> list[Word]:
    """A spreadsheet may number its deals in the first column."""
    return words[1:] if len(words) > len(PACK) and words[0].text.isdecimal() else words


def _rows(text: str, words: list[Word], read: Callable[[str], list[Word]]) -> list[list[Word]]:
    """Brackets, slashes or the like may part the rows, or the stock from the pyramid."""
    for row_end in _ROW_ENDS if len(words) >= len(PLACES) - 1 else ():
        parts = [part for part in row_end.split(text) if part.strip()]
        if not 1 < len(parts) < len(words):
            continue
        rows = [row for part in parts if (row := read(part))]
        lengths = [len(row) for row in rows]
        are_rows = len(set(lengths) & set(_ROW_LENGTHS)) >= len(ROWS) - 2
        is_stock_first = lengths == [len(PACK) - len(PLACES), len(PLACES)]
        if (are_rows or is_stock_first) and [word for row in rows for word in row] == words:
            return rows
    return [words]


def _without_row_numbers(lines: list[Line]) -> list[Line]:
    """A bare 1 to 7 before each row and 8 before the stock, as in a spreadsheet's first column."""
    counts = (_ROW_LENGTHS, _ROW_LENGTHS[::-1])
    numberings = [[str(number) for number in count] for count in counts]
    for start in range(len(lines)):
        rows = lines[start : start + len(ROWS)]
        has_room = [len(line.words) - 1 for line in rows] in counts
        if has_room and [line.words[0].text for line in rows] in numberings:
            lines[start : start + len(ROWS)] = [row._replace(words=row.words[1:]) for row in rows]
            at = start + len(ROWS)
            for stock in lines[at : at + 1]:
                if stock.words[0].text == "8" and stock.words[0].lacks_suit:
                    lines[at] = stock._replace(words=stock.words[1:] or stock.words)
    return lines
