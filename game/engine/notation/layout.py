"""Which of a deal's words make each row and the stock, going by line lengths and labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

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


@dataclass(slots=True)
class Layout:
    """Its ranges count the words as they were typed. With a slip, some have the wrong length."""

    rows: Sequence[range]  # From the apex.
    stock: range
    has_rows: bool = False  # Each row was written by itself.
    is_assumed: bool = False  # Its lines are not the rows, so the order written was taken.
    doubts: list[BadDeal] = field(default_factory=list)
    idle_comment: str = ""  # It reads as a label, but doesn't fit where it stands.

    @property
    def is_bottom_first(self) -> bool:
        return self.rows[-1].start < self.rows[0].start

    @property
    def is_stock_first(self) -> bool:
        return self.stock.start < self.rows[0].start

    @property
    def slips(self) -> int:
        return sum(abs(len(typed) - len(row)) for typed, row in zip(self.rows, ROWS, strict=True))


def layout_of(lines: Sequence[Line]) -> Layout:
    *starts, total = accumulate((len(line.words) for line in lines), initial=0)
    line_at = dict(zip(starts, lines, strict=True))
    # The last label counts, since Pyramid above Stock is the game's name.
    labels = {at: line.labels[-1] for at, line in line_at.items() if line.labels}
    breaks = [at for at, line in line_at.items() if line.after_blank or line.labels or line.titles]
    spans, paragraphs = _spans(starts, total), _spans(breaks, total)
    numbers = {at: line.list_number for at, line in line_at.items() if line.list_number is not None}
    row_numbers = numbers | {at: label.row for at, label in labels.items() if label.row}
    options = [*_by_rows(spans, row_numbers), *_by_rows(paragraphs, row_numbers)]
    layout = min(options, key=lambda each: (each.slips, -len(each.stock)), default=None)
    if layout is None or layout.slips > _MOST_SLIPS:
        layout = _in_written_order(_halves(labels, spans, paragraphs), spans, paragraphs)
        for before, after in pairwise(counted := list(numbers.values())):
            if after < before and max(after, counted[0]) > 1:  # Else the count begins again.
                layout.doubts.insert(0, BadDeal(DealFault.UNSORTED, f"{before}, {after}"))
    elif _is_flush_right([line_at[row.start].text for row in layout.rows if row in spans]):
        layout.doubts.append(BadDeal(DealFault.MIRRORED, ""))
    is_usual = not (layout.is_stock_first or layout.is_bottom_first)
    layout.doubts[:0] = _wrong_lengths(layout)
    for start, label in (each for each in reversed(labels.items()) if not _fits(*each, layout)):
        if is_usual and label.text in line_at[start].comments:
            layout.idle_comment = label.text
        else:
            layout.doubts.insert(0, BadDeal(DealFault.MISPLACED_LABEL, label.text, (start + 1,)))
    return layout


def _spans(starts: list[int], total: int) -> list[range]:
    return [range(start, stop) for start, stop in pairwise([*sorted({0, *starts}), total])]


def _by_rows(spans: list[range], numbers: dict[int, int]) -> Iterator[Layout]:
    """The first or the last seven as the rows, in either order, or in any if they are numbered."""
    first, last, total = spans[: len(ROWS)], spans[-len(ROWS) :], spans[-1].stop
    for rows, stock in (first, range(first[-1].stop, total)), (last, range(last[0].start)):
        orders = [rows, rows[::-1]] if len(rows) == len(ROWS) else []
        if orders and all(numbers.get(row.start) == len(row) for row in rows):
            orders.append(sorted(rows, key=len))
        yield from (Layout(order, stock, has_rows=True) for order in orders)


def _in_written_order(halves: list[range], *divisions: list[range]) -> Layout:
    pyramid, stock = halves
    rows = [*(pyramid[row.start : row.stop] for row in ROWS[:-1]), pyramid[ROWS[-1].start :]]
    layout = Layout(rows, stock)
    for units in divisions:
        breaks = {unit.start - pyramid.start for unit in units if unit.start in pyramid[1:]}
        runs_on = any(unit.start < pyramid.stop < unit.stop for unit in units[:-1])
        is_column = all(len(unit) == 1 for unit in units if unit.start in pyramid)
        if is_column or (breaks <= _ROW_ENDS and not runs_on):
            continue
        if not _looks_like_rows(units, breaks) and not _may_begin_with_stock(units, stock):
            layout.is_assumed = True
        elif units[-1].stop >= len(PACK) - len(ROWS):  # Else it may still be being typed.
            lengths = " ".join(str(len(unit)) for unit in units[:_MOST_SHOWN])
            more = " …" * (len(units) > _MOST_SHOWN)
            return Layout(rows, stock, doubts=[BadDeal(DealFault.UNCLEAR_ORDER, lengths + more)])
    return layout


def _halves(labels: dict[int, Label], spans: list[range], paragraphs: list[range]) -> list[range]:
    """The pyramid and the stock."""
    words, starts = range(spans[-1].stop), [span.start for span in spans]
    parts = {at: label.part for at, label in labels.items()}
    if cut := next((at for at in parts if at and parts[at] in (Part.STOCK, Part.DECK)), 0):
        return [words[:cut], words[cut:]]
    labelled = next((at for at, part in parts.items() if part in _OF_PYRAMID), 0)
    start = labelled or min(starts, key=lambda each: abs(each - STOCK_SIZE))
    signs = [labelled > 0, parts.get(0) is Part.STOCK, abs(start - STOCK_SIZE) <= _MOST_SLIPS]
    if sum(signs) > 1:
        return [words[start:], words[:start]]
    for last in spans[-1], paragraphs[-1]:
        if abs(last.start - STOCK_SIZE) + abs(len(last) - len(PLACES)) <= 1:
            return [last, words[: last.start]]
    # A pyramid that is a card short must not take one from the stock.
    short = len(words) - STOCK_SIZE
    cut = short if short in starts and abs(short - len(PLACES)) == 1 else len(PLACES)
    return [words[:cut], words[cut:]]


def _looks_like_rows(units: list[range], breaks: set[int]) -> bool:
    lengths = [len(unit) for unit in units]
    steps = [after - before for before, after in pairwise(lengths)]
    return (
        len({length for length in lengths if length <= len(ROWS)}) >= len(ROWS) - 2
        or any(steps[at : at + 3] in ([1] * 3, [-1] * 3) for at in range(len(steps)))
        or (len(breaks) > 1 and breaks <= _ROW_ENDS_FROM_BELOW)
        or len(breaks) > len(ROWS)  # So many short lines may be columns side by side.
    )


def _may_begin_with_stock(units: list[range], stock: range) -> bool:
    """A line ends after 24 cards and none after 28, and not just because the text is wrapped."""
    starts = {unit.start for unit in units}
    if not stock.start or STOCK_SIZE not in starts or stock.start in starts:
        return False
    *full, last = map(len, units)
    return max(full) - min(full) > 2 or last >= min(full)


def _is_flush_right(rows: list[str]) -> bool:
    """As a sheet is when its columns have been reversed."""
    texts = [row.rstrip(" \t,;|\"'])") for row in rows]
    ends = {sum(map(text.count, "\t,;")) or len(text) for text in texts}
    return len(rows) == len(ROWS) and len(ends) == 1 and all(texts)


def _fits(start: int, label: Label, layout: Layout) -> bool:
    if label.row:
        from_below = layout.has_rows and start == layout.rows[-label.row].start
        return from_below or start == layout.rows[label.row - 1].start
    if label.part is Part.DEAL:
        return start in (0, layout.stock.start, min(row.start for row in layout.rows))
    is_whole_pack = label.part is Part.DECK and not start
    return is_whole_pack or (start in layout.stock) != (label.part in _OF_PYRAMID)


def _wrong_lengths(layout: Layout) -> Iterator[BadDeal]:
    """Where the cards merely stop early, the missing ones say enough."""
    is_whole = sum(map(len, layout.rows)) + len(layout.stock) == len(PACK)
    rows = zip(layout.rows, map(len, ROWS), strict=True) if layout.has_rows else ()
    for span, size in [*rows, (layout.stock, STOCK_SIZE)] if is_whole else rows:
        if len(span) != size:
            yield BadDeal(DealFault.WRONG_LENGTH, str(size), tuple(at + 1 for at in span))
