"""The stock's side of the classic verdict: which spare cards can be reached, and what is left then.

Waste and stock form one *row* of values that never changes order. Its kings are left out, since
each can go when it shows and none can help.

`s+w` only ever helps by uncovering a card, so it is put off until that card is wanted. Two
neighbours in the waste met when the second was drawn, and so could have gone then. That isn't so of
what the player has drawn already: the cards below the last such pair are *settled*.
"""

from collections.abc import Sequence

from game.engine.cards import PAIR_TOTAL, Card


def values_of(cards: Sequence[Card]) -> bytes:
    return bytes(card.value for card in cards if not card.is_king)


def settled_in(waste: bytes) -> int:
    """How many cards lie below the upper one of the last pair that was passed over."""
    for at in range(len(waste) - 1, 0, -1):
        if waste[at - 1] + waste[at] == PAIR_TOTAL:
            return at
    return 0


def digs(row: bytes, top: int, settled: int) -> list[tuple[int, int]]:
    """Each `at` and `end` such that `row[at + 1 : end]` holds the waste's top and pairs off.

    The nearest end will do, since what a further one adds pairs off by itself.
    """
    # A run pairs off exactly if the cards left unpaired before and after it are the same.
    # They are kept as a stack, four bits to a value.
    unpaired, found = 0, []
    starts: dict[int, list[int]] = {}
    for at in range(settled, top + 1):
        starts.setdefault(unpaired, []).append(at - 1)
        value = row[at]
        unpaired = unpaired >> 4 if unpaired & 15 == PAIR_TOTAL - value else unpaired << 4 | value
    end = top + 1
    for value in row[end:] + b"\0":
        if unpaired in starts:
            found += [(at, end) for at in starts.pop(unpaired) if at >= 0]
        unpaired = unpaired >> 4 if unpaired & 15 == PAIR_TOTAL - value else unpaired << 4 | value
        end += 1
    return found


def partner_of_settled(row: bytes, top: int, settled: int) -> int:
    """Where in the stock the last settled card can first meet a partner, or 0."""
    unpaired = 0
    for at in range(settled, len(row)):
        value = row[at]
        if not unpaired and at > top and value + row[settled - 1] == PAIR_TOTAL:
            return at
        unpaired = unpaired >> 4 if unpaired & 15 == PAIR_TOTAL - value else unpaired << 4 | value
    return 0
