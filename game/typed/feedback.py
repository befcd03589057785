"""A typed deal as it was read, with its faults and our assumptions, for page and command."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from game.engine.cards import CARDS_BY_CODE, PACK, RANKS, Card
from game.engine.deal import BadDeal, DealFault
from game.engine.notation.layout import STOCK_SIZE
from game.engine.notation.reading import Note, Reading
from game.engine.notation.spelling import Word
from game.engine.pyramid import ROWS
from game.rendering import words

_MOST_FAULTS = 5
_MOST_NAMED = 8  # Cards or places in one sentence.
_JSON = re.compile(r'"\s*:|\[\s*[\["{]')  # Valid JSON has been turned into plain lines.
_NOTES = {
    Note.TITLE: gettext_lazy("“%(words)s” is not cards, so we skipped it."),
    Note.STOCK_FIRST: gettext_lazy(
        "You wrote the stock before the pyramid. Its first card is turned first."
    ),
    Note.BOTTOM_FIRST: gettext_lazy(
        "You wrote the bottom row first. Each row is read from left to right."
    ),
    Note.WRITTEN_ORDER: gettext_lazy(
        "The lines are not the pyramid’s rows, so we filled it from the top, in the order written."
    ),
    Note.COMMENT_IGNORED: gettext_lazy(
        "A comment says “%(words)s”, but that doesn’t change the order. Check the picture."
    ),
    Note.SUITS_GIVEN: gettext_lazy(
        "You left out the suits. They don’t matter in this game, so we have given them out."
    ),
}
_IN_BRIEF = {
    Note.TITLE: gettext_lazy("title skipped"),
    Note.STOCK_FIRST: gettext_lazy("stock first"),
    Note.BOTTOM_FIRST: gettext_lazy("bottom row first"),
    Note.WRITTEN_ORDER: gettext_lazy("filled from the top"),
    Note.COMMENT_IGNORED: gettext_lazy("comment skipped"),
    Note.SUITS_GIVEN: gettext_lazy("suits chosen by us"),
}


def notes_in_brief(reading: Reading) -> str:
    """The notes as one sentence, which is all that the board has room for."""
    brief = ", ".join(str(_IN_BRIEF[note]) for note, _quoted in reading.notes())
    return brief and _("How we read it: %(notes)s.") % {"notes": brief}


def notes_of(reading: Reading) -> list[str]:
    return [_NOTES[note] % {"words": quoted} for note, quoted in reading.notes()]


class FaultTexts:
    """Puts a reading's faults in words. For a file, it gives line numbers and the cards' codes."""

    def __init__(self, reading: Reading, *, is_file: bool = False) -> None:
        self._reading, self._is_file = reading, is_file

    def of(self, faults: Iterable[BadDeal]) -> list[str]:
        found = list(islice(faults, _MOST_FAULTS + 1))
        if found and any(_JSON.search(line.text) for line in self._reading.lines):
            return [_("This is not valid JSON. It may be cut off, or lack a comma or a quote.")]
        if (count := len(self._reading.words)) > len(PACK) + _MOST_NAMED and any(
            self._reading.cards
        ):
            text = _("There are %(count)d cards here, and a deal has 52. Type one deal at a time.")
            return [text % {"count": count}]
        more = [_("There are more mistakes than these.")] if len(found) > _MOST_FAULTS else []
        return [str(capfirst(self._fault(each))) for each in found[:_MOST_FAULTS]] + more

    def _fault(self, fault: BadDeal) -> str:
        spots = [self._spot(place) for place in fault.places[:_MOST_NAMED]]
        values = {"where": "; ".join(spots), "words": fault.cards, "count": len(fault.places)}
        match fault.fault:
            case DealFault.UNKNOWN:
                return self._unknown(self._reading.words[fault.places[0] - 1]) % values
            case DealFault.REPEATED:
                text = _("The %(card)s is there twice: in %(first)s and in %(second)s.")
                return text % {
                    "card": self._name(fault.cards),
                    "first": spots[0],
                    "second": spots[1],
                }
            case DealFault.MISSING:
                return self._missing(fault.cards.split())
            case DealFault.TOO_MANY:
                text = _("There are %(count)d of “%(rank)s”, and a pack has four. See %(where)s.")
                return text % (values | {"rank": self._name(fault.cards)})
            case DealFault.WRONG_LENGTH:
                return _wrong_length(self._reading.spot(fault.places[0]).row, fault)
            case DealFault.UNSORTED:
                text = _("The cards’ numbers are out of order: %(words)s. Sort them, or omit them.")
                return text % values
            case DealFault.UNCLEAR_END:
                return _(
                    "A card may belong to the neighbouring deal. Put a blank line between them."
                )
            case DealFault.MISPLACED_LABEL:
                text = _("“%(words)s” doesn’t fit where it stands, before %(where)s.")
            case DealFault.OTHER_ORDER:
                text = _("“%(words)s” suggests another order than ours, so we won’t guess.")
            case DealFault.MIRRORED:
                text = _("The rows line up on the right, so they may be mirrored.")
            case DealFault.UNCLEAR_ORDER:
                text = _("The lines have %(words)s cards, so we can’t tell which are the rows.")
        advice = _("Write only the cards: a line for each row, from the left, and then the stock.")
        return f"{text % values} {advice}"

    def _unknown(self, word: Word) -> str:
        if word.readings:
            return _(
                "%(where)s: “%(words)s” could be the king of diamonds or the queen of clubs."
                " Write the suit in full."
            )
        if word.lacks_suit and word.lacks_rank:
            return _("%(where)s: “%(words)s” lacks its rank or its suit.")
        if word.lacks_suit:
            return _("%(where)s: “%(words)s” has no suit.")
        if word.lacks_rank:
            return _("%(where)s: “%(words)s” has no rank.")
        text = _("%(where)s: “%(words)s” is not a card.")
        may_be_garbled = self._is_file and ("&" in word.text or not word.text.isascii())
        return text + " If it looks garbled, save the file as UTF-8." * may_be_garbled

    def _missing(self, codes: list[str]) -> str:
        if (count := len(codes)) > _MOST_NAMED and not self._is_file:
            return _("%(count)d of the 52 cards are missing.") % {"count": count}
        text = ngettext(
            "%(count)d card is missing: %(cards)s.",
            "%(count)d cards are missing: %(cards)s.",
            count,
        )
        return text % {"count": count, "cards": words.listed([self._name(code) for code in codes])}

    def _name(self, code: str) -> str:
        """The name of a card, or of a rank alone."""
        if self._is_file:
            return code
        card = CARDS_BY_CODE.get(code)
        return words.card_name(card) if card else words.rank_name(RANKS.index(code) + 1)

    def _spot(self, place: int) -> str:
        spot = self._reading.spot(place)
        text = _("row %(row)d, place %(place)d") if spot.row else _("the stock, place %(place)d")
        line = [line.number for line in self._reading.lines for _word in line.words][place - 1]
        in_file = f" (card {place} on line {line})" if line else f" (card {place})"
        return text % spot._asdict() + in_file * self._is_file


def _wrong_length(row: int | None, fault: BadDeal) -> str:
    count = len(fault.places)
    if row:
        text = ngettext(
            "Row %(row)d has %(count)d card, but should have %(size)s.",
            "Row %(row)d has %(count)d cards, but should have %(size)s.",
            count,
        )
    else:
        text = ngettext(
            "The stock has %(count)d card, but should have %(size)s.",
            "The stock has %(count)d cards, but should have %(size)s.",
            count,
        )
    return text % {"row": row, "count": count, "size": fault.cards}


_MOST_EXTRA = 3  # Cards that are drawn beyond the end of a row or of the stock.
_NEARLY_DONE = 4  # Missing cards.
_ABOUT_CARDS = (DealFault.UNKNOWN, DealFault.REPEATED, DealFault.TOO_MANY)


class Place(NamedTuple):
    """Empty, a card, or something typed that is no card."""

    typed: str = ""
    card: Card | None = None
    is_slip: bool = False

    @property
    def name(self) -> str:
        return words.card_name(self.card) if self.card else self.typed

    @property
    def suit(self) -> str:
        return words.SUIT_NAMES[self.card.suit] if self.card else ""


class Row(NamedTuple):
    places: list[Place]
    is_slip: bool


class Picture(NamedTuple):
    rows: list[Row]
    stock: Row
    faults: list[str]
    notes: list[str]


def picture_of(reading: Reading, *, is_draft: bool = False) -> Picture:
    """A draft is still being typed, so its missing cards are no fault until few are left."""
    faults = [each for each in reading.faults() if not (is_draft and _is_unfinished(each))]
    slips = {place - 1 for each in faults if each.fault in _ABOUT_CARDS for place in each.places}
    uneven = {each.places[0] - 1 for each in faults if each.fault is DealFault.WRONG_LENGTH}

    def row(span: range, size: int) -> Row:
        places = [
            Place(reading.words[at].text, reading.cards[at], at in slips)
            for at in span[: size + _MOST_EXTRA]
        ]
        return Row(places + [Place()] * (size - len(span)), bool(span) and span.start in uneven)

    return Picture(
        [row(span, len(places)) for span, places in zip(reading.layout.rows, ROWS, strict=True)],
        row(reading.layout.stock, STOCK_SIZE),
        FaultTexts(reading).of(faults),
        notes_of(reading),
    )


def _is_unfinished(fault: BadDeal) -> bool:
    return fault.fault is DealFault.MISSING and len(fault.cards.split()) > _NEARLY_DONE
