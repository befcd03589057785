"""Which of a deal's words make each row and the stock, going by line lengths and labels."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from game.engine.cards import PACK
from game.engine.notation.faults import BadDeal, DealFault
from game.engine.notation.labels import Label, Part
from game.engine.notation.typed_lines import Line
from game.engine.pyramid import PLACES, ROWS

STOCK_SIZE = len(PACK) - len(PLACES)
_ROW_ENDS = {row.stop for row in ROWS}
_ROW_ENDS_FROM_BELOW = {len(PLACES) - row.start for row in ROWS[1:]}
_OF_PYRAMID = (Part.PYRAMID, Part.ROW)
_MOST_SHOWN = 9  # Line lengths in a message.
_MOST_SLIPS = 3  # Cards too many or too few, in lines that still count as the rows.


class Layout(NamedTuple):
    """Its ranges count the words as they were typed. With a slip, some have the wrong length."""

    rows: tuple[range, ...]  # From the apex.
    stock: range
    has_rows: bool = False  # Each row was written by itself.
    is_assumed: bool = False  # Its lines are not the rows, so the order written was taken.
    doubt: BadDeal | None = None
    idle_comment: str = ""  # It reads as a label, but doesn't fit where it stands.

    @property
    def is_bottom_first(self) -> bool:
        return self.rows[-1].start < self.rows[0].start

    @property
    def is_stock_first(self) -> bool:
        return self.stock.start < self.rows[0].start


def layout_of(lines: Sequence[Line]) -> Layout:
    ends = accumulate((len(line.words) for line in lines), initial=0)
    spans = [range(start, stop) for start, stop in pairwise(ends)]
    paragraphs = _paragraphs(lines, spans)
    options = [*_by_rows(spans), *_by_rows(paragraphs), *_by_row_numbers(lines, spans)]
    layout = min(options, key=lambda each: (_slips(each), -len(each.stock)), default=None)
    if layout is None or _slips(layout) > _MOST_SLIPS:
        layout = _in_written_order(lines, spans, paragraphs)
    doubts = []
    comments = {comment for line in lines for comment in line.comments}
    is_reordered = layout.is_stock_first or layout.is_bottom_first
    for label, place in _misplaced_labels(lines, spans, layout):
        if label.text in comments and not is_reordered:
            layout = layout._replace(idle_comment=label.text)
        else:
            doubts.append(BadDeal(DealFault.MISPLACED_LABEL, label.text, (place,)))
    doubts += _wrong_lengths(layout)
    if _is_flush_right(lines, spans, layout):
        doubts.append(BadDeal(DealFault.MIRRORED, ""))
    return layout._replace(doubt=doubts[0]) if doubts else layout


def _paragraphs(lines: Sequence[Line], spans: list[range]) -> list[range]:
    """Indented JSON has a line for each card, and a paragraph for each row."""
    starts = [
        span.start
        for line, span in zip(lines, spans, strict=True)
        if not span.start or line.after_blank or line.labels or line.titles
    ]
    return [range(start, stop) for start, stop in pairwise([*starts, _total(spans)])]


def _total(spans: list[range]) -> int:
    return spans[-1].stop if spans else 0


def _by_rows(spans: list[range]) -> Iterator[Layout]:
    """The first or the last seven as the rows, in either order."""
    if len(spans) < len(ROWS):
        return
    first, last = tuple(spans[: len(ROWS)]), tuple(spans[-len(ROWS) :])
    for rows, stock in (first, range(first[-1].stop, _total(spans))), (last, range(last[0].start)):
        yield Layout(rows, stock, has_rows=True)
        yield Layout(rows[::-1], stock, has_rows=True)


def _by_row_numbers(lines: Sequence[Line], spans: list[range]) -> Iterator[Layout]:
    """Rows that have their numbers may come in any order."""
    pairs = zip(lines, spans, strict=True)
    numbered = {span for line, span in pairs if _row_number(line) == len(span)}
    for layout in _by_rows(spans):
        if numbered.issuperset(layout.rows):
            yield layout._replace(rows=tuple(sorted(layout.rows, key=len)))


def _row_number(line: Line) -> int | None:
    return next((label.row for label in line.labels if label.row), line.list_number)


def _slips(layout: Layout) -> int:
    return sum(abs(len(typed) - len(row)) for typed, row in zip(layout.rows, ROWS, strict=True))


def _in_written_order(lines: Sequence[Line], spans: list[range], paragraphs: list[range]) -> Layout:
    pyramid, stock = _halves(lines, spans, paragraphs)
    rows = (*(pyramid[row.start : row.stop] for row in ROWS[:-1]), pyramid[ROWS[-1].start :])
    layout = Layout(rows, stock)
    numbers = [line.list_number for line in lines[:2] if line.list_number is not None]
    if numbers != sorted(numbers):
        return layout._replace(doubt=_unclear(spans))
    for units in spans, paragraphs:
        breaks = {unit.start - pyramid.start for unit in units if unit.start in pyramid[1:]}
        runs_on = any(unit.start < pyramid.stop < unit.stop for unit in units[:-1])
        is_column = all(len(unit) == 1 for unit in units if unit.start in pyramid)
        if is_column or (breaks <= _ROW_ENDS and not runs_on):
            continue
        if _looks_like_rows(units, breaks) or _may_begin_with_stock(units, stock):
            return layout._replace(doubt=_unclear(units))
        layout = layout._replace(is_assumed=True)
    return layout


def _unclear(units: list[range]) -> BadDeal | None:
    """None while so many cards are missing that the deal may still be being typed."""
    if _total(units) < len(PACK) - len(ROWS):
        return None
    lengths = " ".join(str(len(unit)) for unit in units[:_MOST_SHOWN])
    return BadDeal(DealFault.UNCLEAR_ORDER, lengths + " …" * (len(units) > _MOST_SHOWN))


def _halves(
    lines: Sequence[Line], spans: list[range], paragraphs: list[range]
) -> tuple[range, range]:
    """The pyramid and the stock."""
    words = range(_total(spans))
    parts = {
        span.start: label.part
        for line, span in zip(lines, spans, strict=True)
        if (label := _label_of(line))
    }
    for start, part in parts.items():
        if start and part in (Part.STOCK, Part.DECK):
            return words[:start], words[start:]
        is_first_of_pyramid = part in _OF_PYRAMID and parts.get(0) not in _OF_PYRAMID
        if is_first_of_pyramid and abs(start - STOCK_SIZE) <= _MOST_SLIPS:
            return words[start:], words[:start]
    starts = [span.start for span in spans]
    if parts.get(0) is Part.STOCK:
        start = min(starts, key=lambda each: abs(each - STOCK_SIZE))
        if abs(start - STOCK_SIZE) <= _MOST_SLIPS:
            return words[start:], words[:start]
    for last in spans[-1:] + paragraphs[-1:]:
        if abs(last.start - STOCK_SIZE) + abs(len(last) - len(PLACES)) <= 1:
            return last, words[: last.start]
    # A pyramid that is a card short must not take one from the stock.
    short = len(words) - STOCK_SIZE
    cut = short if short in starts and abs(short - len(PLACES)) == 1 else len(PLACES)
    return words[:cut], words[cut:]


def _looks_like_rows(units: list[range], breaks: set[int]) -> bool:
    lengths = [len(unit) for unit in units]
    steps = [after - before for before, after in pairwise(lengths)]
    return (
        len({length for length in lengths if length <= len(ROWS)}) >= len(ROWS) - 2
        or any(steps[at : at + 3] in ([1] * 3, [-1] * 3) for at in range(len(steps)))
        or (len(breaks) > 1 and breaks <= _ROW_ENDS_FROM_BELOW)
    )


def _may_begin_with_stock(units: list[range], stock: range) -> bool:
    """A line ends after 24 cards and none after 28, and not just because the text is wrapped."""
    starts = {unit.start for unit in units}
    if not stock.start or STOCK_SIZE not in starts or stock.start in starts:
        return False
    *full, last = map(len, units)
    return max(full) - min(full) > 2 or last >= min(full)


def _is_flush_right(lines: Sequence[Line], spans: list[range], layout: Layout) -> bool:
    """As a sheet is when its columns have been reversed."""
    ends = [line.end for line, span in zip(lines, spans, strict=True) if span in layout.rows]
    return layout.has_rows and len(ends) == len(ROWS) and len(set(ends)) == 1 and ends[0] > 0


def _label_of(line: Line) -> Label | None:
    """The last, since Pyramid above Stock is the game's name."""
    return line.labels[-1] if line.labels else None


def _misplaced_labels(
    lines: Sequence[Line], spans: list[range], layout: Layout
) -> Iterator[tuple[Label, int]]:
    for line, span in zip(lines, spans, strict=True):
        if (label := _label_of(line)) and not _fits(label, span.start, layout):
            yield label, span.start + 1


def _fits(label: Label, start: int, layout: Layout) -> bool:
    match label.part:
        case Part.STOCK:
            return start in layout.stock
        case Part.DECK:
            return start in layout.stock or not start
        case Part.DEAL:
            return start in (0, layout.stock.start, min(row.start for row in layout.rows))
        case Part.ROW if label.row:
            from_below = layout.has_rows and start == layout.rows[-label.row].start
            return from_below or start == layout.rows[label.row - 1].start
    return start not in layout.stock


def _wrong_lengths(layout: Layout) -> Iterator[BadDeal]:
    """Where the cards merely stop early, the missing ones say enough."""
    typed = [*layout.rows, layout.stock]
    is_whole = sum(map(len, typed)) == len(PACK)
    sizes = [*map(len, ROWS), STOCK_SIZE]
    pairs = [(span, size) for span, size in zip(typed, sizes, strict=True) if len(span) != size]
    if not layout.has_rows:
        pairs = [(span, size) for span, size in pairs if span is layout.stock]
    for span, size in pairs:
        if is_whole or (layout.has_rows and span is not layout.stock):
            yield BadDeal(DealFault.WRONG_LENGTH, str(size), tuple(at + 1 for at in span))
