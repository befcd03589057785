"""A deal, and how it is written."""

import re
from dataclasses import dataclass
from enum import Enum
from typing import Self

from game.engine.cards import CARDS_BY_CODE, PACK, Card
from game.engine.pyramid import PLACES

_SEPARATORS = re.compile(r"[\s,;+\ufeff\u200b]+")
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
        places: dict[Card, int] = {}
        for place, word in enumerate(filter(None, _SEPARATORS.split(text)), start=1):
            card = CARDS_BY_CODE.get(word.upper().replace("10", "T"))
            if card is None:
                raise BadDeal(DealFault.UNKNOWN, word[:_LONGEST_QUOTE], (place,))
            if card in places:
                raise BadDeal(DealFault.REPEATED, str(card), (places[card], place))
            places[card] = place
        if missing := [str(card) for card in PACK if card not in places]:
            raise BadDeal(DealFault.MISSING, " ".join(missing))
        return cls(tuple(places))

    def __str__(self) -> str:
        return " ".join(map(str, self.cards))

    @property
    def pyramid(self) -> tuple[Card, ...]:
        return self.cards[: len(PLACES)]

    @property
    def stock(self) -> tuple[Card, ...]:
        return self.cards[len(PLACES) :]
