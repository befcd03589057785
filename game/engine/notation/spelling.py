"""Cards as people type them, in English or Danish, with the rank or the suit first."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple
from unicodedata import category, normalize

from game.engine.cards import PACK, Card

_RANK_NAMES = (
    *("a e 1 es ace", "2 to two", "3 tre three", "4 fire four", "5 fem five", "6 seks six"),
    *("7 syv seven", "8 otte eight", "9 ni nine", "t 10 ti ten"),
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
_SYMBOL = re.compile("([♠-♧❤])")
_RANK_IN_A_RUN = re.compile("10|es|kn|.", re.IGNORECASE)
_NUMBER_WORD = re.compile("to|tre|ni|ti|ten")  # In a run, these are prose.
_SIZES_IN_A_RUN = (1, 2, 3, 4)  # From a card's picture to 10hj.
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
    def is_prose(self) -> bool:
        """Too long for a mistyped card, and no part of one."""
        is_part = self.text.lower() in _RANKS or self.text.lower() in _SUITS
        letters, digits = sum(map(str.isalpha, self.text)), sum(map(str.isdigit, self.text))
        return not self.is_card and not is_part and max(letters, digits) > 2

    @property
    def cards(self) -> frozenset[Card]:
        """Two for KD and DK, which are each the king of diamonds or klør dame."""
        return frozenset(self.readings.values())


def _all_spellings() -> dict[str, dict[Order, Card]]:
    spellings: dict[str, dict[Order, Card]] = {}
    for rank, value in _RANKS.items():
        for name, suit in _SUITS.items():
            for gap in ("", " "):
                spellings.setdefault(rank + gap + name, {})[Order.RANK_FIRST] = Card(value, suit)
                spellings.setdefault(name + gap + rank, {})[Order.SUIT_FIRST] = Card(value, suit)
    for card in PACK:
        # Unicode's playing cards have a knight between the jack and the queen.
        picture = chr(0x1F0A0 + 16 * "SHDC".index(card.suit) + card.value + (card.value > 11))
        spellings[picture] = dict.fromkeys(Order, card)
    return spellings


_SPELLINGS = _all_spellings()
_NO_READINGS: dict[Order, Card] = {}


def plain(text: str, gap: str = "") -> str:
    """Without the invisible marks and the variant letters that phones and editors add."""
    text = _GAP.sub(gap, _UNSEEN.sub("", text))
    return normalize("NFKC", "".join(c for c in text if category(c) != "Cf"))


def words_in(line: str) -> list[Word]:
    """A rank and a suit that stand apart are joined, in the order that leaves the fewest over."""
    parts = [part for typed in _WORD.findall(line) for part in _parts(typed)]
    attempts = []
    for orders in ({Order.RANK_FIRST}, {Order.SUIT_FIRST}, set(Order)):
        attempts.append(list(_joined(parts, orders)))
        if not unknown_count(attempts[-1]):
            break
    return min(attempts, key=unknown_count)


def ranks_in(line: str) -> list[Word]:
    """The line as ranks alone, where K 9 is a king and a nine, not klør 9."""
    return [word for typed in _WORD.findall(line) for word in _ranks_run_together(typed)]


def cards_meant(words: Sequence[Word]) -> list[Card | None]:
    """Each word's card, or None where it is no card or the deal leaves its meaning in doubt."""
    orders = Counter(order for word in words if len(word.readings) == 1 for order in word.readings)
    if len(orders) < len(Order):
        return _read(words, next(iter(orders), Order.RANK_FIRST))
    usual, unusual = (_read(words, order) for order, _ in orders.most_common())
    if set(usual) == set(unusual):  # Either way makes the same pack, so nothing tells them apart.
        return [one if one == other else None for one, other in zip(usual, unusual, strict=True)]
    return unusual if len(set(unusual)) > len(set(usual)) else usual


def _read(words: Sequence[Word], order: Order) -> list[Card | None]:
    return [word.readings.get(order) or next(iter(word.readings.values()), None) for word in words]


def _parts(typed: str) -> list[str]:
    """Suit symbols part cards even without spaces, as in 7♥8♠."""
    if typed.lower() == "of":
        return []
    if typed.lower() in _SPELLINGS:
        return [typed]
    parts = [part for part in _SYMBOL.split(typed) if part]
    known = all(part.lower() in _RANKS or part.lower() in _SUITS for part in parts)
    return parts if known else _cards_run_together(typed)


def _cards_run_together(typed: str) -> list[str]:
    if len(typed) < 4 or _is_capitalised_word(typed):
        return [typed]
    slips, parts = min(_cut(typed, order) for order in Order)
    return parts if slips * _CARDS_PER_SLIP <= len(parts) - slips else [typed]


def _cut(typed: str, order: Order) -> tuple[int, list[str]]:
    """Td7s7c in parts, with as few as can be that are no card, and how many those are."""
    best = [(0, 0, 0)] * (len(typed) + 1)  # From here on: slips, their letters, the first's size.
    for at in reversed(range(len(typed))):
        options = []
        for size in _SIZES_IN_A_RUN[: len(typed) - at]:
            slips, letters, _ = best[at + size]
            part = typed[at : at + size].lower()
            if order in _SPELLINGS.get(part, ()) and not _NUMBER_WORD.search(part):
                options.append((slips, letters, size))
            elif size < _SIZES_IN_A_RUN[-1]:
                options.append((slips + 1, letters + size, size))
        best[at] = min(options)
    parts, at = [], 0
    while at < len(typed):
        parts.append(typed[at : at + best[at][2]])
        at += best[at][2]
    return best[0][0], parts


def _ranks_run_together(typed: str) -> list[Word]:
    whole = _rank(typed)
    if whole.rank or _is_capitalised_word(typed):
        return [whole]
    words = [_rank(part) for part in _RANK_IN_A_RUN.findall(typed)]
    slips = sum(not word.rank for word in words)
    return words if slips * _CARDS_PER_SLIP <= len(words) - slips else [whole]


def _is_capitalised_word(typed: str) -> bool:
    """Such as Rest, which could be cut into ruder es and spar ti."""
    return len(typed) > 2 and typed.isalpha() and typed.istitle()


def _word(text: str) -> Word:
    return _known_word(text) if text.lower() in _SPELLINGS else Word(text, _NO_READINGS)


def _rank(text: str) -> Word:
    return _known_rank(text) if text.lower() in _RANKS else _word(text)


# A long file then holds each spelling once. Unknown words aren't kept, as they can be any length.
@lru_cache(maxsize=4096)
def _known_word(text: str) -> Word:
    return Word(text, _SPELLINGS[text.lower()])


@lru_cache(maxsize=4096)
def _known_rank(text: str) -> Word:
    return Word(text, _NO_READINGS, _RANKS[text.lower()])


def _joined(parts: list[str], orders: set[Order]) -> Iterator[Word]:
    at = 0
    while at < len(parts):
        pair = " ".join(parts[at : at + 2])
        is_card = not orders.isdisjoint(_SPELLINGS.get(pair.lower(), ()))
        text = pair if is_card else parts[at]
        yield _word(text)
        at += 2 if is_card else 1


def unknown_count(words: list[Word]) -> int:
    return sum(not word.is_card for word in words)
