"""A typed text cut at its line ends and labels, and whether each piece is written with suits."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import unquote

from game.engine.notation.labels import Label, label_in, labelled, split_at_labels
from game.engine.notation.spelling import Word, plain, ranks_in, words_in
from game.engine.pyramid import ROWS

LINE_END = re.compile("\r\0*(?:\r\0*)?\n|[\r\n\x85\u2028\u2029]")
DATE = re.compile(r"\W*\d+(?:[-/.]\d+){1,2}\W*")
_EMBEDDED = re.compile(r'"deal"\s*:\s*"([^"]*)"|[?&]deal=([^&#]*)')
_IGNORED = re.compile(r"^\W*sep=.*|^```\w*$")
_COMMENT = re.compile(r"#(?!\d+:)(.*)|(?<=\S)\s+\(([^\W\d]{4,12})\)\s*$")
_LIST_NUMBER = re.compile(r"\s*(\d{1,9})(?:[.):](?!\S)|[):](?=[^\W\d]|\d\D))")
_CLEAR_LEAD = 4  # In letters that the other way of reading leaves unread.


class Piece(NamedTuple):
    number: int
    whole: str
    label: Label | None
    heading: str
    text: str  # What follows the label or the heading.
    comment: str
    list_number: int | None
    words: list[Word]  # If it is written with suits.
    unread_as_cards: int
    unread_as_ranks: int

    @property
    def lead_of_ranks(self) -> int:
        return 0 if DATE.fullmatch(self.text) else self.unread_as_cards - self.unread_as_ranks


def pieces_in(text: str) -> Iterator[Piece]:
    """At least one for each line, numbered as an editor would."""
    for number, typed in enumerate(LINE_END.split(text), start=1):
        # Invisible characters part cards only if that reads better.
        contents = dict.fromkeys(tuple(_contents(typed, gap)) for gap in ("", " "))
        options = [[piece for each in one for piece in _pieces(number, each)] for one in contents]
        yield from min(options, key=_unread)


def which_lack_suits(pieces: Sequence[Piece]) -> list[bool]:
    """7 K is one card or two, so a short piece goes by the clear ones around it."""
    clear = [_clearly_lacks_suits(piece) for piece in pieces]
    leanings = [piece.lead_of_ranks > 0 if piece.lead_of_ranks else None for piece in pieces]
    around = accumulate(clear, _latest), _from_below(clear), _from_below(leanings)
    on_the_whole = sum(piece.lead_of_ranks for piece in pieces) > 0
    answers: list[bool] = []
    row_above = None
    for piece, above, below, leaning in zip(pieces, *around, strict=True):
        options = [below, above, on_the_whole]
        if None not in (above, below) and above != below:  # Where two kinds of deal meet.
            options = [leaning] if piece.lead_of_ranks else [row_above, leaning]
        answers.append(next(each for each in options if each is not None))
        if piece.words:
            row_above = answers[-1] if _is_inner_row(piece, answers[-1]) else None
    return answers


def _contents(typed: str, gap: str) -> list[str]:
    text = plain(typed, gap)
    embedded = [in_json or unquote(in_address) for in_json, in_address in _EMBEDDED.findall(text)]
    if not any(embedded):
        return [text]
    return [plain(line, gap) for deal in embedded for line in re.split(r"(?:\\r)?\\n|\n", deal)]


def _pieces(number: int, content: str) -> Iterator[Piece]:
    content, comment, list_number = _IGNORED.sub("", content), "", None
    if (found := _COMMENT.search(content)) and (found[2] is None or label_in(found[2])):
        content, comment = content[: found.start()], (found[2] or found[1]).strip()
    if found := _LIST_NUMBER.match(content):
        content, list_number = content[found.end() :], int(found[1])
    for whole in split_at_labels(content):
        label, heading, text = labelled(whole)
        label, words = label or label_in(comment), words_in(text)
        as_cards = sum(len(word.text) for word in words if not word.readings)
        as_ranks = sum(len(word.text) for word in ranks_in(text) if not word.rank)
        yield Piece(
            number, whole, label, heading, text, comment, list_number, words, as_cards, as_ranks
        )
        comment, list_number = "", None


def _unread(pieces: list[Piece]) -> int:
    return sum(min(piece.unread_as_cards, piece.unread_as_ranks) for piece in pieces)


def _clearly_lacks_suits(piece: Piece) -> bool | None:
    least = min(piece.unread_as_cards, piece.unread_as_ranks)
    is_clear = abs(piece.lead_of_ranks) >= max(_CLEAR_LEAD, 2 * least)
    return piece.lead_of_ranks > 0 if is_clear else None


def _is_inner_row(piece: Piece, lacks_suits: bool) -> bool:
    """One that no deal ends with, so that the next line is written alike."""
    words = ranks_in(piece.text) if lacks_suits else piece.words
    return 1 < len(words) < len(ROWS) and all(word.is_card for word in words)


def _from_below(answers: list[bool | None]) -> list[bool | None]:
    return list(accumulate(reversed(answers), _latest))[::-1]


def _latest(earlier: bool | None, later: bool | None) -> bool | None:
    return earlier if later is None else later
