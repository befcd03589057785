"""A deal, and how it is written."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from game.engine.cards import CARDS_BY_CODE, PACK, Card
from game.engine.notation.faults import BadDeal, DealFault
from game.engine.notation.reading import Reading
from game.engine.notation.typed_lines import Line, lines_in
from game.engine.pyramid import PLACES

__all__ = ["BadDeal", "Deal", "DealFault", "faults_in"]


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
        return cls.from_reading(Reading(lines))

    @classmethod
    def from_reading(cls, reading: Reading) -> Self:
        for fault in reading.faults():
            raise fault
        return cls(reading.dealt)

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
    return Reading(lines).faults()
