"""One typed deal as it was read: where each card went, what is wrong, and what was assumed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from game.engine.cards import PACK, RANKS, SUITS, Card
from game.engine.notation.faults import BadDeal, DealFault
from game.engine.notation.labels import other_order_in
from game.engine.notation.layout import layout_of
from game.engine.notation.spelling import cards_meant
from game.engine.notation.typed_lines import Line

_LONGEST_QUOTE = 12
_LONGEST_TITLE = 60


class Note(Enum):
    """Something about how a deal was read that its writer should check."""

    TITLE = "title"
    STOCK_FIRST = "stock first"
    BOTTOM_FIRST = "bottom first"
    WRITTEN_ORDER = "written order"
    COMMENT_IGNORED = "comment ignored"
    SUITS_GIVEN = "suits given"


class Spot(NamedTuple):
    row: int | None  # From 1 at the apex. None in the stock.
    place: int  # From 1 at the left, or at the first card drawn.


class Reading:
    """`words` and `cards` are in the order typed, which a fault's places count from 1."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self.words = [word for line in lines for word in line.words]
        self.layout = layout_of(lines)
        self.lacks_suits = any(word.rank for word in self.words)
        self._order = [at for span in (*self.layout.rows, self.layout.stock) for at in span]
        self.cards = self._with_suits(cards_meant(self.words))

    @property
    def dealt(self) -> tuple[Card, ...]:
        """The pyramid from its apex, then the stock. A whole pack if there are no faults."""
        return tuple(filter(None, (self.cards[at] for at in self._order)))

    def spot(self, place: int) -> Spot:
        for number, row in enumerate(self.layout.rows, start=1):
            if place - 1 in row:
                return Spot(number, place - row.start)
        return Spot(None, place - self.layout.stock.start)

    def faults(self) -> Iterator[BadDeal]:
        places: dict[Card, int] = {}
        values = Counter(card.value for card in self.cards if card and self.lacks_suits)
        too_many = [value for value, count in values.items() if count > len(SUITS)]
        for place, (word, card) in enumerate(zip(self.words, self.cards, strict=True), start=1):
            if card is None:
                yield BadDeal(DealFault.UNKNOWN, word.text[:_LONGEST_QUOTE], (place,))
            elif places.setdefault(card, place) != place and card.value not in too_many:
                yield BadDeal(DealFault.REPEATED, str(card), (places[card], place))
        for value in too_many:  # Nothing tells which of five sevens is the slip.
            found = (at + 1 for at in self._order if (it := self.cards[at]) and it.value == value)
            yield BadDeal(DealFault.TOO_MANY, RANKS[value - 1], tuple(found))
        if missing := [str(card) for card in PACK if card not in places]:
            ranks = sorted((code[0] for code in missing), key=RANKS.index)
            yield BadDeal(DealFault.MISSING, " ".join(ranks if self.lacks_suits else missing))
        yield from self.layout.doubts[:1]
        if words := self._other_order(text for line in self.lines for text in line.titles):
            yield BadDeal(DealFault.OTHER_ORDER, words)
        if any(line.is_disputed for line in self.lines):
            yield BadDeal(DealFault.UNCLEAR_END, "")

    def notes(self) -> Iterator[tuple[Note, str]]:
        """Each with the words that it is about, if any."""
        if titles := " / ".join(title for line in self.lines for title in line.titles):
            yield Note.TITLE, titles[:_LONGEST_TITLE] + "…" * (len(titles) > _LONGEST_TITLE)
        applies = {
            Note.STOCK_FIRST: self.layout.is_stock_first,
            Note.BOTTOM_FIRST: self.layout.is_bottom_first,
            Note.WRITTEN_ORDER: self.layout.is_assumed,
            Note.SUITS_GIVEN: self.lacks_suits,
        }
        yield from ((note, "") for note in applies if applies[note])
        comments = (text for line in self.lines for text in line.comments)
        if words := self._other_order(comments) or self.layout.idle_comment:
            yield Note.COMMENT_IGNORED, words

    def _other_order(self, texts: Iterable[str]) -> str:
        found = (other_order_in(text, has_rows=self.layout.has_rows) for text in texts)
        return next(filter(None, found), "")[:_LONGEST_TITLE]

    def _with_suits(self, cards: list[Card | None]) -> list[Card | None]:
        """Given out in the order dealt, so that every layout makes the same deal."""
        taken = set(cards)
        for at in self._order:
            if rank := self.words[at].rank:
                options = [Card(rank, suit) for suit in SUITS]
                cards[at] = next((card for card in options if card not in taken), options[0])
                taken.add(cards[at])
        return cards
