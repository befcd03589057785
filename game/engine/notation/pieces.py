"""A typed text cut at its line ends and labels, and whether each piece is written with suits."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from game.engine.notation.labels import Label, label_in, labelled, split_at_labels
from game.engine.notation.spelling import Word, plain, ranks_in, words_in
from game.engine.notation.tables import as_typed
from game.engine.pyramid import ROWS

LINE_END = re.compile("\r\0*(?:\r\0*)?\n|[\r\n\x85\u2028\u2029]")
DATE = re.compile(r"\W*\d+(?:[-/.]\d+){1,2}\W*")
_IGNORED = re.compile(r"^\W*sep=.*|^```\w*$")
_COMMENT = re.compile(r"#(?!\d+:)(.*)|(?<=\S)\s+\(([^\W\d]{4,12})\)\s*$")
_LIST_NUMBER = re.compile(r"\s*(\d{1,9})(?:[.):](?!\S)|[):](?=[^\W\d]|\d\D))")
_COST_OF_CHANGING = 2  # Between cards and ranks alone, in letters that are left unread.


class Piece(NamedTuple):
    number: int
    whole: str
    label: Label | None
    heading: str
    text: str  # What follows the label or the heading.
    comment: str
    list_number: int | None
    words: list[Word]  # If it is written with suits.
    unread: int  # Letters, whichever way it is read.
    lead_of_ranks: int  # How many more letters are read if it is written without suits.


def pieces_in(text: str) -> Iterator[Piece]:
    """At least one for each line, numbered as an editor would."""
    for number, typed in as_typed(LINE_END.split(text)):
        # Invisible characters part cards only if that reads better.
        contents = dict.fromkeys(plain(typed, gap) for gap in ("", " "))
        options = [list(_pieces(number, content)) for content in contents]
        yield from min(options, key=lambda pieces: sum(piece.unread for piece in pieces))


def which_lack_suits(pieces: Sequence[Piece]) -> list[bool]:
    """7 K is one card or two, so a piece goes by those around it: Viterbi's algorithm."""
    lead, cost, certain = 0, _COST_OF_CHANGING, []
    for piece in pieces:
        lead = max(-cost, min(lead, cost)) + piece.lead_of_ranks
        if piece.words and not piece.unread:  # No deal ends with one of the inner rows.
            cards = ranks_in(piece.text) if lead > 0 else piece.words
            cost = _COST_OF_CHANGING + (1 < len(cards) < len(ROWS))
        certain.append(lead > 0 if abs(lead) > cost else None)
    answers = [lead > 0]
    for answer in reversed(certain):
        answers.append(answers[-1] if answer is None else answer)
    return answers[:0:-1]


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
        unread, lead = min(as_cards, as_ranks), as_cards - as_ranks
        lead = 0 if DATE.fullmatch(text) or abs(lead) < 2 * unread else lead
        yield Piece(number, whole, label, heading, text, comment, list_number, words, unread, lead)
        comment, list_number = "", None
