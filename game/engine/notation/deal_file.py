"""A file of typed deals: its encoding, its limits, and where each deal ends."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from charset_normalizer import from_bytes

from game.engine.cards import PACK, SUITS
from game.engine.notation.labels import Part
from game.engine.notation.pieces import LINE_END
from game.engine.notation.tables import as_typed
from game.engine.notation.typed_lines import Line, lines_in

MOST_BYTES = 16_000_000
MOST_LINES = 250_000
LONGEST_LINE = 100_000

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]  # The last fits any bytes.
_MOST_WORDS = 80  # In a deal of several lines, however faulty.
_NEARLY_A_DEAL = 40
_OPENINGS = ([1, 2, 3], [7, 6, 5], [24, 1, 2], [24, 7, 6])  # The lengths of a deal's first lines.

# What counts against a way of dividing the lines.
_SLIP = 3
_FRAGMENT = 8  # The most missing cards that count, so that a scrap doesn't spoil its neighbour.
_STRAY_TEXT = 0.5
_ODD_START = 3
_WHOLE_PARAGRAPH = -60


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
    for number, line in enumerate(lines[:MOST_LINES], start=1):
        if len(line) > LONGEST_LINE:
            raise TooLong(number)
    if any(lines[MOST_LINES:]) or len(as_typed(lines)) > MOST_LINES + 1:
        raise TooLong(None)


def deals_in(text: str) -> list[list[Line]]:
    """Each deal's lines, divided in the way that takes the fewest slips to explain.

    Where two ways are as good, a short deal may have taken its neighbour's card: both are disputed.
    """
    lines = [piece for line in lines_in(text) for piece in _one_deal_each(line)]
    costs, stops = {len(lines): 0.0}, {}  # From a line on, and where its deal may then stop.
    for start in reversed(range(len(lines))):
        totals = {stop: cost + costs[stop] for cost, stop in _stops(lines, start)}
        least = min(totals.values())
        costs[start] = least + _cost_of_starting(lines, start)
        stops[start] = [stop for stop, total in totals.items() if total == least]
    deals, start, latest = [], 0, 0
    while start < len(lines):
        while latest < start:
            latest = stops[latest][-1]
        lines[start].is_disputed = latest != start or len(stops[start]) > 1
        deals.append(lines[start : stops[start][0]])
        start = stops[start][0]
    return deals


def _one_deal_each(line: Line) -> list[Line]:
    size = len(line.words) if len(line.words) % len(PACK) else len(PACK)
    starts = range(0, len(line.words), size)
    return [replace(line, words=line.words[at : at + size]) for at in starts]


def _has_cards(line: Line) -> bool:
    return any(word.is_card for word in line.words)


def _stops(lines: Sequence[Line], start: int) -> Iterator[tuple[float, int]]:
    """The cost of the deal that begins at `start`, for each line that it might stop before."""
    seen: Counter[object] = Counter()
    count = with_suit = without_suit = 0
    is_paragraph = lines[start].after_blank or not _has_cards(lines[start - 1])
    for stop in range(start + 1, len(lines) + 1):
        words = lines[stop - 1].words
        for word in words:
            # Only the whole deal can say which card KD is, so it counts as one of its own.
            seen[card := word.rank or tuple(dict.fromkeys(word.readings.values()))] += 1
            with_suit += bool(word.readings) and seen[card] == 1
            without_suit += bool(word.rank) and seen[card] <= len(SUITS)
        count += len(words)
        at_blank = stop == len(lines) or lines[stop].after_blank
        # A pyramid with suits and a stock without are more likely the halves of two deals.
        different = min(with_suit + without_suit, len(PACK)) - bool(with_suit and without_suit)
        slips = max(min(len(PACK) - different, _FRAGMENT), count - different)
        cost = _SLIP * slips if different else _STRAY_TEXT
        yield (_WHOLE_PARAGRAPH if is_paragraph and at_blank and not cost else cost), stop
        is_paragraph = is_paragraph and not at_blank
        following = len(lines[stop].words) if stop < len(lines) else 0
        if max(len(words), following) >= len(PACK) or count + following > _MOST_WORDS:
            return


def _cost_of_starting(lines: Sequence[Line], start: int) -> int:
    """A deal tends to follow a blank line or a title, and open with its rows or a long line."""
    lengths = [len(line.words) for line in lines[start : start + 3]]
    looks_like_a_start = (
        any(each.part in (Part.DEAL, Part.PYRAMID) or each.row == 1 for each in lines[start].labels)
        or bool(lines[start].titles)
        or not _has_cards(lines[start - 1])
        or lengths in _OPENINGS
        or lengths[0] >= _NEARLY_A_DEAL
        or (lengths[0] == 1 and len(lines[start - 1].words) >= _NEARLY_A_DEAL)
    )
    return (not lines[start].after_blank) + (0 if looks_like_a_start else _ODD_START)
