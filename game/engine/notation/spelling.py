"""Cards as people type them, in English or Danish, with the rank or the suit first."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from enum import Enum
from functools import lru_cache
from itertools import product
from typing import NamedTuple
from unicodedata import category, normalize

from game.engine.cards import PACK, Card

_RANK_NAMES = (
    *("a e 1 es ace", "2 to two", "3 tre three", "4 fire four", "5 fem five", "6 seks six"),
    *("7 syv seven", "8 otte eight", "9 ni nine", "t x 10 ti ten"),
    *("j b 11 kn knægt knaegt bonde jack", "q d 12 dame dronning queen", "k 13 konge king"),
)
_SUIT_NAMES = {
    "C": "c k ♣ ♧ kl klør kloer klor club clubs",
    "D": "d r ♦ ♢ ru ruder diamond diamonds",
    "H": "h ♥ ♡ ❤ hj hjerter heart hearts",
    "S": "s ♠ ♤ sp spar spade spades",
}
_RANKS = {name: value for value, names in enumerate(_RANK_NAMES, 1) for name in names.split()}
_SUITS = {name: suit for suit, names in _SUIT_NAMES.items() for name in names.split()}

_GAP = re.compile("[\0-\b\x0e-\x1f\x7f-\x84\x86-\x9f\u200b\ufeff]")
_UNSEEN = re.compile(  # Colour codes, variation selectors and fillers.
    r"\x1b\[[\d;]*[mK]|[\u034f\u115f\u1160\u180b-\u180f\u3164\ufe00-\ufe0f\U000e0100-\U000e01ef\uffa0]"
)
_WORD = re.compile(r"""[^\s,;:.+|/*•·_\-\u2010-\u2015"'`\u2018-\u201f«»(){}<>=\[\]]+""")
_RANK = "|".join(name for name in _RANKS if name not in ("to", "tre", "ni", "ti", "ten"))  # Prose.
_SUIT = "|".join(_SUITS)
_RUN = "({0}(?=(?:{0}|$){{3}})|{0})|.{{1,3}}?(?={0}(?:{0}|$)|$)|."  # A card, or else a slip.
_CARDS = f"(?:(?:{_RANK})(?:{_SUIT})|[🂡-🃞])", f"(?:{_SUIT})(?:{_RANK})"
_CARD_RUNS = [re.compile(_RUN.format(card), re.IGNORECASE) for card in _CARDS]
_RANK_RUNS = [re.compile("(10|es|kn|[1-9aetxjbqdk])|.", re.IGNORECASE)]
_CARDS_PER_SLIP = 4  # A run with fewer is taken for a word.


class Order(Enum):
    RANK_FIRST = "rank first"
    SUIT_FIRST = "suit first"


class Word(NamedTuple):
    """What was typed for one card. It has no readings when it is no card, or a rank alone."""

    text: str
    readings: dict[Order, Card]
    rank: int = 0  # Only on a line that is written without suits.

    @property
    def is_card(self) -> bool:
        return bool(self.readings or self.rank)

    @property
    def lacks_suit(self) -> bool:
        return not self.is_card and self.text.lower() in _RANKS

    @property
    def lacks_rank(self) -> bool:
        return not self.is_card and self.text.lower() in _SUITS

    @property
    def is_prose(self) -> bool:
        """Too long for a mistyped card, and no part of one."""
        letters, digits = sum(map(str.isalpha, self.text)), sum(map(str.isdigit, self.text))
        return max(letters, digits) > 2 and not (self.is_card or self.lacks_suit or self.lacks_rank)


def _all_spellings() -> dict[str, dict[Order, Card]]:
    spellings: dict[str, dict[Order, Card]] = {}
    for (rank, value), (name, suit), gap in product(_RANKS.items(), _SUITS.items(), ("", " ")):
        spellings.setdefault(rank + gap + name, {})[Order.RANK_FIRST] = Card(value, suit)
        spellings.setdefault(name + gap + rank, {})[Order.SUIT_FIRST] = Card(value, suit)
    for card in PACK:
        # Unicode's playing cards have a knight between the jack and the queen.
        picture = chr(0x1F0A0 + 16 * "SHDC".index(card.suit) + card.value + (card.value > 11))
        spellings[picture] = dict.fromkeys(Order, card)
    return spellings


_SPELLINGS = _all_spellings()
_KNOWN = {*_SPELLINGS, *_RANKS, *_SUITS}
_NO_READINGS: dict[Order, Card] = {}


def plain(text: str, gap: str = "") -> str:
    """Without the invisible marks and the variant letters that phones and editors add."""
    text = _GAP.sub(gap, _UNSEEN.sub("", text))
    return normalize("NFKC", "".join(c for c in text if category(c) not in ("Cf", "Cs")))


def words_in(line: str) -> list[Word]:
    """A rank and a suit that stand apart are joined, in the order that leaves the fewest over."""
    parts = [part for run in _WORD.findall(line) for part in _cut(run, _CARD_RUNS, _KNOWN)]
    parts = [part for part in parts if part.lower() != "of"]
    best = list(_joined(parts, {Order.RANK_FIRST}))
    others = [{Order.SUIT_FIRST}, set(Order)] if unknown_count(best) else []
    return min([best, *(list(_joined(parts, orders)) for orders in others)], key=unknown_count)


def ranks_in(line: str) -> list[Word]:
    """The line as ranks alone, where K 9 is a king and a nine, not klør 9."""
    parts = (part for run in _WORD.findall(line) for part in _cut(run, _RANK_RUNS, _RANKS))
    return [_word(part, as_rank=True) for part in parts]


def cards_meant(words: Sequence[Word]) -> list[Card | None]:
    """Each word's card, or None where it is no card or the deal leaves its meaning in doubt."""
    orders = Counter(order for word in words if len(word.readings) == 1 for order in word.readings)
    usual, unusual = (
        [word.readings.get(order) or next(iter(word.readings.values()), None) for word in words]
        for order in sorted(Order, key=lambda order: -orders[order])
    )
    if len(orders) < len(Order):
        return usual
    if set(usual) == set(unusual):  # Either way makes the same pack, so nothing tells them apart.
        return [one if one == other else None for one, other in zip(usual, unusual, strict=True)]
    return unusual if len(set(unusual)) > len(set(usual)) else usual


def _cut(typed: str, runs: list[re.Pattern[str]], known: Container[str]) -> list[str]:
    """Td7s7c in parts. Not Rest, though it could be cut into ruder es and spar ti."""
    if typed.lower() in known or (len(typed) > 2 and typed.isalpha() and typed.istitle()):
        return [typed]
    cuts = (list(run.finditer(typed)) for run in runs)
    slips, parts = min((sum(not p[1] for p in cut), [p[0] for p in cut]) for cut in cuts)
    most = 0 if typed.isalpha() and typed.islower() else (len(parts) - slips) / _CARDS_PER_SLIP
    return parts if slips <= most else [typed]


def _word(text: str, *, as_rank: bool = False) -> Word:
    return _known_word(text, as_rank) if text.lower() in _KNOWN else Word(text, _NO_READINGS)


# A long file then holds each spelling once. Unknown words aren't kept, as they can be any length.
@lru_cache(maxsize=4096)
def _known_word(text: str, as_rank: bool) -> Word:
    rank = _RANKS.get(text.lower(), 0) if as_rank else 0
    return Word(text, _NO_READINGS if rank else _SPELLINGS.get(text.lower(), _NO_READINGS), rank)


def _joined(parts: list[str], orders: set[Order]) -> Iterator[Word]:
    at = 0
    while at < len(parts):
        pair = " ".join(parts[at : at + 2])
        is_card = not orders.isdisjoint(_SPELLINGS.get(pair.lower(), ()))
        yield _word(pair if is_card else parts[at])
        at += 2 if is_card else 1


def unknown_count(words: list[Word]) -> int:
    return sum(not word.is_card for word in words)
