"""A typed deal as it was read, for templates/typed/reading.html."""

from typing import NamedTuple

from game.engine.cards import Card
from game.engine.deal import BadDeal, DealFault
from game.engine.notation.layout import STOCK_SIZE
from game.engine.notation.reading import Reading
from game.engine.pyramid import ROWS
from game.rendering import words
from game.rendering.board import SUIT_NAMES
from game.typed import explanations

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
        return SUIT_NAMES[self.card.suit] if self.card else ""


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
        explanations.faults(reading, faults),
        explanations.notes(reading),
    )


def _is_unfinished(fault: BadDeal) -> bool:
    return fault.fault is DealFault.MISSING and len(fault.cards.split()) > _NEARLY_DONE
