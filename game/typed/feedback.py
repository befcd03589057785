"""Shows a typed deal as it was read, with its faults and our assumptions in words."""

from typing import NamedTuple

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from game.engine.cards import CARDS_BY_CODE, PACK, RANKS, Card
from game.engine.deal import BadDeal, DealFault
from game.engine.notation.layout import STOCK_SIZE
from game.engine.notation.reading import Note, Reading
from game.engine.pyramid import ROWS
from game.rendering import words
from game.rendering.board import SUIT_NAMES

_MOST_FAULTS = 5
_MOST_NAMED = 8  # Cards or places in one sentence.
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


def _fault_texts(reading: Reading, found: list[BadDeal]) -> list[str]:
    if (count := len(reading.words)) > len(PACK) + _MOST_NAMED and any(reading.cards):
        text = _("There are %(count)d cards here, and a deal has 52. Type one deal at a time.")
        return [text % {"count": count}]
    more = [_("There are more mistakes than these.")] if len(found) > _MOST_FAULTS else []
    return [str(capfirst(_fault(reading, each))) for each in found[:_MOST_FAULTS]] + more


def _fault(reading: Reading, fault: BadDeal) -> str:
    spots = [_spot(reading, place) for place in fault.places[:_MOST_NAMED]]
    values = {"where": "; ".join(spots), "words": fault.cards, "count": len(fault.places)}
    match fault.fault:
        case DealFault.UNKNOWN:
            return _unknown(reading, fault) % values
        case DealFault.REPEATED:
            name = words.card_name(CARDS_BY_CODE[fault.cards])
            text = _("The %(card)s is there twice: in %(first)s and in %(second)s.")
            return text % {"card": name, "first": spots[0], "second": spots[1]}
        case DealFault.MISSING:
            return _missing(fault.cards.split())
        case DealFault.TOO_MANY:
            text = _("There are %(count)d of “%(rank)s”, and a pack has four. See %(where)s.")
            return text % (values | {"rank": _name(fault.cards)})
        case DealFault.WRONG_LENGTH:
            return _wrong_length(reading, fault)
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


def _unknown(reading: Reading, fault: BadDeal) -> str:
    word = reading.words[fault.places[0] - 1]
    if word.readings:
        return _(
            "%(where)s: “%(words)s” could be the king of diamonds or the queen of clubs."
            " Write the suit in full."
        )
    if word.lacks_suit:
        return _("%(where)s: “%(words)s” has no suit.")
    return _("%(where)s: “%(words)s” is not a card.")


def _missing(codes: list[str]) -> str:
    count = len(codes)
    if count > _MOST_NAMED:
        return _("%(count)d of the 52 cards are missing.") % {"count": count}
    text = ngettext(
        "%(count)d card is missing: %(cards)s.", "%(count)d cards are missing: %(cards)s.", count
    )
    return text % {"count": count, "cards": words.listed([_name(code) for code in codes])}


def _wrong_length(reading: Reading, fault: BadDeal) -> str:
    row, count = reading.spot(fault.places[0]).row, len(fault.places)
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


def _name(code: str) -> str:
    """The name of a card, or of a rank alone."""
    card = CARDS_BY_CODE.get(code)
    return words.card_name(card) if card else words.rank_name(RANKS.index(code) + 1)


def _spot(reading: Reading, place: int) -> str:
    spot = reading.spot(place)
    text = _("row %(row)d, place %(place)d") if spot.row else _("the stock, place %(place)d")
    return text % spot._asdict()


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
        _fault_texts(reading, faults),
        [_NOTES[note] % {"words": quoted} for note, quoted in reading.notes()],
    )


def _is_unfinished(fault: BadDeal) -> bool:
    return fault.fault is DealFault.MISSING and len(fault.cards.split()) > _NEARLY_DONE
