"""A deal, and how it is written."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Self

from game.engine.cards import CARDS_BY_CODE, PACK, Card
from game.engine.notation.spelling import cards_meant
from game.engine.notation.typed_lines import Line, lines_in
from game.engine.pyramid import PLACES

_LONGEST_QUOTE = 12


class DealFault(Enum):
    UNKNOWN = "unknown"
    REPEATED = "repeated"
    MISSING = "missing"


class BadDeal(ValueError):
    """Names the cards at fault and, where they were written, their places counted from 1."""

    def __init__(self, fault: DealFault, cards: str, places: tuple[int, ...] = ()) -> None:
        super().__init__(fault, cards, places)
        self.fault = fault
        self.cards = cards
        self.places = places


@dataclass(frozen=True, slots=True)
class Deal:
    cards: tuple[Card, ...]  # The pyramid from its apex, then the stock in draw order.

    @classmethod
    def parse(cls, text: str) -> Self:
        """One deal, in any of the ways that people type it. Raises BadDeal for its first fault."""
        codes = text.split(" ")
        if len(codes) == len(PACK) and CARDS_BY_CODE.keys() == set(codes):
            return cls(tuple(CARDS_BY_CODE[code] for code in codes))
        return cls.from_lines(list(lines_in(text)))

    @classmethod
    def from_lines(cls, lines: Sequence[Line]) -> Self:
        for fault in faults_in(lines):
            raise fault
        return cls(tuple(filter(None, cards_meant([w for line in lines for w in line.words]))))

    def __str__(self) -> str:
        return " ".join(map(str, self.cards))

    @property
    def pyramid(self) -> tuple[Card, ...]:
        return self.cards[: len(PLACES)]

    @property
    def stock(self) -> tuple[Card, ...]:
        return self.cards[len(PLACES) :]


def faults_in(lines: Sequence[Line]) -> Iterator[BadDeal]:
    """Everything that keeps these lines from being a deal."""
    words = [word for line in lines for word in line.words]
    places: dict[Card, int] = {}
    for place, (word, card) in enumerate(zip(words, cards_meant(words), strict=True), start=1):
        if card is None:
            yield BadDeal(DealFault.UNKNOWN, word.text[:_LONGEST_QUOTE], (place,))
        elif places.setdefault(card, place) != place:
            yield BadDeal(DealFault.REPEATED, str(card), (places[card], place))
    if missing := [str(card) for card in PACK if card not in places]:
        yield BadDeal(DealFault.MISSING, " ".join(missing))
    elif len(words) == len(PACK):
        yield from _misplaced_labels(lines)


def _misplaced_labels(lines: Sequence[Line]) -> Iterator[BadDeal]:
    """Skipping the labels of a deal that has its stock or its bottom row first would misread it."""
    count = 0
    for line in lines:
        for label in line.labels:
            if label.cards_before != count:
                yield BadDeal(DealFault.UNKNOWN, label.text[:_LONGEST_QUOTE], (count + 1,))
        count += len(line.words)
