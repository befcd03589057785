"""The pack."""

from typing import NamedTuple

RANKS = "A23456789TJQK"
SUITS = "CDHS"
KING = 13
PAIR_TOTAL = 13


class Card(NamedTuple):
    value: int
    suit: str

    def __str__(self) -> str:
        return RANKS[self.value - 1] + self.suit

    @property
    def is_king(self) -> bool:
        return self.value == KING

    @property
    def partner_value(self) -> int:
        """What a card must be worth to pair with this one; 0 for a king, who goes alone."""
        return PAIR_TOTAL - self.value


PACK = tuple(Card(value, suit) for suit in SUITS for value in range(1, KING + 1))
CARDS_BY_CODE = {str(card): card for card in PACK}
