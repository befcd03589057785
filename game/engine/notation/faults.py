"""Why a text is no deal."""

from enum import Enum


class DealFault(Enum):
    UNKNOWN = "unknown"
    REPEATED = "repeated"
    MISSING = "missing"
    TOO_MANY = "too many"  # Of one rank, where suits are left out.
    WRONG_LENGTH = "wrong length"  # Of a row, or of the stock.
    MISPLACED_LABEL = "misplaced label"
    OTHER_ORDER = "other order"  # Which a title names, and the lines don't show.
    MIRRORED = "mirrored"
    UNCLEAR_ORDER = "unclear order"
    UNSORTED = "unsorted"  # The numbers beside the cards.
    UNCLEAR_END = "unclear end"  # A card may be the neighbouring deal's.


class BadDeal(ValueError):
    """Quotes what is at fault and, where that was written, its places counted from 1."""

    def __init__(self, fault: DealFault, cards: str, places: tuple[int, ...] = ()) -> None:
        super().__init__(fault, cards, places)
        self.fault, self.cards, self.places = fault, cards, places
