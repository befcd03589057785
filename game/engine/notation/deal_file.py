"""A file of typed deals: its encoding, its limits, and where each deal ends."""

from collections import Counter
from collections.abc import Iterator, Sequence

from charset_normalizer import from_bytes

from game.engine.cards import PACK, SUITS, Card
from game.engine.notation.pieces import LINE_END
from game.engine.notation.spelling import Word
from game.engine.notation.typed_lines import Line, lines_in

MOST_BYTES = 16_000_000
MOST_LINES = 250_000
LONGEST_LINE = 100_000

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]  # The last fits any bytes.
_MOST_WORDS = 80  # In a deal of several lines, however faulty.
_NEARLY_A_DEAL = 40
_OPENINGS = ([1, 2, 3], [7, 6, 5], [24, 1, 2], [24, 7, 6])  # The lengths of a deal's first lines.

# What counts against a way of dividing the lines. One wrong card costs 1.
_FAULTY_DEAL = 2
_FRAGMENT = 8  # The most that missing cards cost, so that a scrap doesn't spoil its neighbour.
_STRAY_TEXT = 0.5
_ODD_START = 3
_WHOLE_PARAGRAPH = -20


def decoded(raw: bytes) -> str:
    """The first encoding that fits. No sampling: cards score like noise."""
    found = from_bytes(
        raw, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    return str(found[0])


class TooLong(ValueError):
    """Has the number of a line that is too long, or None if there are too many lines."""

    def __init__(self, line: int | None) -> None:
        super().__init__(line)
        self.line = line


def check_length(text: str) -> None:
    """Bounds the time and the memory that reading the text will take."""
    lines = LINE_END.split(text, maxsplit=MOST_LINES)
    if any(lines[MOST_LINES:]):
        raise TooLong(None)
    for number, line in enumerate(lines, start=1):
        if len(line) > LONGEST_LINE:
            raise TooLong(number)


def deals_in(text: str) -> list[list[Line]]:
    """Each deal's lines, divided in the way that takes the fewest slips to explain.

    Counting to 52 would let a deal that is a card short swallow the start of the next.
    """
    lines = [piece for line in lines_in(text) for piece in _one_deal_each(line)]
    best = {len(lines): (0.0, len(lines))}  # From a line on: the cost, and where its deal stops.
    for start in reversed(range(len(lines))):
        cost, stop = min((cost + best[stop][0], stop) for cost, stop in _stops(lines, start))
        best[start] = (cost + _cost_of_starting(lines, start), stop)
    deals, start = [], 0
    while start < len(lines):
        deals.append(lines[start : best[start][1]])
        start = best[start][1]
    return deals


def _one_deal_each(line: Line) -> list[Line]:
    size = len(PACK)
    if len(line.words) % size:
        return [line]
    return [
        line._replace(words=line.words[at : at + size]) for at in range(0, len(line.words), size)
    ]


def _identity(word: Word) -> Card | str:
    """The card, or its spelling while only the whole deal can say which card that is."""
    card, *other = word.readings.values()
    return word.text.lower() if other and other != [card] else card


def _has_cards(line: Line) -> bool:
    return any(word.is_card for word in line.words)


def _stops(lines: Sequence[Line], start: int) -> Iterator[tuple[float, int]]:
    """The cost of the deal that begins at `start`, for each line that it might stop before."""
    seen: set[Card | str] = set()
    ranks: Counter[int] = Counter()
    count = without_suit = 0
    is_paragraph = lines[start].after_blank or not _has_cards(lines[start - 1])
    for stop in range(start + 1, len(lines) + 1):
        words = lines[stop - 1].words
        for word in words:
            if word.readings:
                seen.add(_identity(word))
            elif word.rank:
                ranks[word.rank] += 1
                without_suit += ranks[word.rank] <= len(SUITS)
        count += len(words)
        at_blank = stop == len(lines) or lines[stop].after_blank
        # A pyramid with suits and a stock without are more likely the halves of two deals.
        different = min(len(seen) + without_suit, len(PACK)) - bool(seen and ranks)
        cost = _cost_of_deal(count, different)
        yield (_WHOLE_PARAGRAPH if is_paragraph and at_blank and not cost else cost), stop
        is_paragraph = is_paragraph and not at_blank
        following = len(lines[stop].words) if stop < len(lines) else 0
        if max(len(words), following) >= len(PACK) or count + following > _MOST_WORDS:
            return


def _cost_of_deal(words: int, different_cards: int) -> float:
    if not different_cards:
        return _STRAY_TEXT
    slips = max(min(len(PACK) - different_cards, _FRAGMENT), words - different_cards)
    return _FAULTY_DEAL + slips if slips else 0


def _cost_of_starting(lines: Sequence[Line], start: int) -> int:
    """A deal tends to follow a blank line or a title, and open with its rows or a long line."""
    lengths = [len(line.words) for line in lines[start : start + 3]]
    looks_like_a_start = (
        any(not label.cards_before for label in lines[start].labels)
        or bool(lines[start].titles)
        or not _has_cards(lines[start - 1])
        or lengths in _OPENINGS
        or lengths[0] >= _NEARLY_A_DEAL
        or (lengths[0] == 1 and len(lines[start - 1].words) >= _NEARLY_A_DEAL)
    )
    return (not lines[start].after_blank) + (0 if looks_like_a_start else _ODD_START)
