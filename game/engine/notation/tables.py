"""Tables, in CSV or JSON, as the lines that one would type for the same deals."""

import csv
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby, islice, pairwise
from urllib.parse import unquote

from game.engine.cards import PACK
from game.engine.notation.labels import Part, label_in, labelled, other_order_in
from game.engine.notation.spelling import plain, ranks_in, words_in

Numbered = tuple[int, str]  # A line. Its number is 0 within JSON of several lines.

_DOCUMENT = re.compile(r"^( *[\[{](?s:.*?)(?:[\]}] *$(?!\s*[\]},])|\Z))", re.MULTILINE)
_ADDRESS = re.compile(r"[?&]deal=([^&#]+)")
_NAME = "(?:pyramide?n?|stock|bunken?|suit|rank|kulør|værdi)"
_SEPARATOR = re.compile(rf'\W*sep=([^\w"])|(?:nr[ :]+)?{_NAME}([ :]) *{_NAME} *$', re.IGNORECASE)
_COMMENT = re.compile(r"^\s*#(?![A-Z/]{3}|\d*[,;|\t]).*|^\W*sep=.*")  # Not #N/A, or a number.
_RANK = re.compile("rank|value|rang|værdi|valør")
_SUIT = re.compile("suit|kulør|farve")
_NUMBERING = re.compile(r"#|n[or]?\.?|(?:num|pos|pla[cd]|slot|ind|order|seq|row|række)\D*")
_LONG_CELL = 45  # Letters. It holds a pyramid, a stock or more.


class _Column:
    """What it holds is judged by its name, and by the different words in a sample."""

    def __init__(self, name: str, cells: dict[int, str]) -> None:
        self.name, self.cells = name.lower(), cells  # By row, without the empty ones.
        self.part = label.part if (label := label_in(name)) else None
        self.sample = [cell[:999] for cell in islice(cells.values(), 99)]
        self.words = [*{it.text: it for cell in set(self.sample) for it in words_in(cell)}.values()]
        self.cards = [word.text for word in self.words if word.is_card]
        sure = sum(not all(word.rank for word in ranks_in(card)) for card in self.cards)
        self.has_suits = 2 * sure > len(self.words)  # K7 is not sure: it may be a king and a seven.
        self.is_ranks = sum(word.lacks_suit for word in self.words) > max(8, 0.7 * len(self.words))
        self.is_suits = sum(word.lacks_rank for word in self.words) >= max(3, len(self.words) / 2)

    def is_aside(self, among_suits: bool, tallest: int) -> bool:
        """Without a header, a few cells that are no prose may be labels, ranks or slips."""
        is_few = not self.name and len(self.cells) < max(2, 0.6 * tallest)
        odd = (it.lacks_suit or not (it.is_prose or it.text.isdecimal()) for it in self.words)
        if self.cards or (is_few and (any(odd) or any(map(label_in, self.sample)))):
            return False
        counts = _NUMBERING.fullmatch(self.name) or {"14", "15"} <= set(self.sample)
        is_count = bool(counts) and self.sample[-1].isdecimal()
        return among_suits or is_count or not any(it.rank for it in ranks_in(" ".join(self.sample)))


def as_typed(lines: list[str]) -> list[Numbered]:
    """Lines that are no table are left as they are."""
    lines = ["\n".join(map(unquote, _ADDRESS.findall(line))) or line for line in lines]
    texts = [plain(line).replace("\n", " ") for line in lines]
    parts = _DOCUMENT.split("\n".join(texts))
    read = list(_from_json(parts) if parts[1:] else _from_csv(texts))
    return [(at, line) for at, text in read or enumerate(lines, 1) for line in text.split("\n")]


def _from_json(parts: list[str]) -> Iterator[Numbered]:
    number = 1
    for part in parts:
        source = re.sub(r",(?=\s*[\]}])", "", part if '"' in part else part.replace("'", '"'))
        try:
            value = json.loads(source, parse_int=str, parse_float=str, strict=False)
            yield 0 if "\n" in part else number, _typed(value)
        except (ValueError, RecursionError):
            yield from enumerate(part.split("\n"), start=number)
        number += part.count("\n")


def _typed(value: object) -> str:
    """A list of objects is a table, with their keys as its header."""
    items = [value] if isinstance(value, dict) else value
    if not isinstance(items, list):
        return _cleaned(str(value or ""))
    if not all(isinstance(item, dict) for item in items):
        is_row = all(isinstance(item, str) and len(words_in(item)) < 2 for item in items)
        return (" " if is_row else "\n\n").join(map(_typed, items))
    cells = ((row, key, cell) for row, item in enumerate(items) for key, cell in item.items())
    table = _table((0, key, row, key if it is True else _typed(it)) for row, key, it in cells)
    return "\n".join(text for _, text in table).strip()


def _from_csv(texts: list[str]) -> Iterator[Numbered]:
    named = [found[1] or found[2] for text in texts[:5] if (found := _SEPARATOR.match(text))]
    separator = max(named or "\t;|,", key=lambda each: sum(each in text for text in texts))
    lines = (_COMMENT.sub("", text) + "\n" for text in [*texts, ""])
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    cleaned = cache(_cleaned)  # So that a long file holds each spelling once.
    try:
        rows = {reader.line_num: [*map(cleaned, row)] for row in reader}  # noqa: B035
    except csv.Error:
        return
    widths = [sum(map(bool, row)) for row in rows.values() if any(row)]
    if max(widths, default=0) < 2 or widths.count(1) > len(widths) / 2 + 1:
        return
    least, names, done = max(2, max(widths) - 1), defaultdict[int, str](str), 0
    for is_header, group in groupby(rows, lambda number: _is_header(rows[number], least)):
        *_, last = numbers = list(group)
        names.update(enumerate(rows[last] if is_header else ()))
        cells = ((at, names[at], row, cell) for row in numbers for at, cell in enumerate(rows[row]))
        start, done = done, last - is_header  # A header stays if what follows is no table.
        table = [] if is_header else list(_table(cells))
        yield from table or enumerate(texts[start:done], start + 1)


def _cleaned(cell: str) -> str:
    cell = cell.strip(" \t-`")
    return f"{float(cell):g}" if re.fullmatch(r"\d\d?\.0+|\d(\.\d)?[eE]\+0[01]", cell) else cell


def _is_header(row: list[str], least: int) -> bool:
    counts_places = {"21", "22", "23"} <= set(re.findall(r"\d+", " ".join(row)))
    are_names = not any(
        len(cell) > _LONG_CELL
        or any(word.is_card for word in words)
        or all(word.lacks_suit or word.lacks_rank for word in words)
        for cell in row
        if (words := words_in(cell)) and not label_in(cell)
    )
    return sum(map(bool, row)) >= least and (are_names or (counts_places and len(row) > 23))


def _table(cells: Iterable[tuple[int, str, int, str]]) -> Iterator[Numbered]:
    """Each cell follows its column, that column's name and its row. Plain rows give nothing."""
    filled: dict[tuple[int, str], dict[int, str]] = defaultdict(dict)
    for at, name, row, cell in (each for each in cells if each[-1]):
        filled[at, name][row] = cell
    columns = [_Column(key[1], filled[key]) for key in sorted(filled, key=lambda key: key[0])]
    among_suits = 8 * sum(each.has_suits for each in columns) > sum(not name for _, name in filled)
    tallest = max(map(len, filled.values()), default=0)
    asides = dict.fromkeys(each for each in columns if each.is_aside(among_suits, tallest))
    cards = _in_order(_of_cards(columns, [each for each in columns if each not in asides]))
    if not cards or (cards == columns and not cards[0].name and not _runs_down(cards)):
        return
    cards = cards if _runs_down(cards) else [_joined(cards, "\t")]
    counts = [each for each in asides if _NUMBERING.fullmatch(each.name or "#")]
    numbers = max(counts, key=lambda each: len(each.words)).cells if counts else {}
    for aside in asides:
        for row, cell in aside.cells.items():
            if cell != aside.cells.get(row - 1) and (said := _said(cell)):
                cards[0].cells[row] = said + cards[0].cells.get(row, "")
    for column, other in zip(cards, cards[::-1], strict=True):
        is_stock = len(cards) == 2 and len(column.cells) < 0.9 * len(other.cells)
        yield 0, "Stock" * is_stock + _said(column.name)
        for row, cell in sorted(column.cells.items()):
            number = f"{numbers[row]}. " if re.fullmatch(r"\d{1,9}", numbers.get(row, "")) else ""
            yield row, "\n" * (row - 1 not in column.cells) + number + cell


def _of_cards(columns: list[_Column], held: list[_Column]) -> list[_Column]:
    suits = [each for each in columns if _SUIT.search(each.name) or each.is_suits]
    ranks = [each for each in columns if _RANK.search(each.name)]
    if pairs := list(zip(ranks or [each for each in held if each.is_ranks], suits, strict=False)):
        return [_joined(list(pair), "") for pair in pairs]
    parts = {column.part for column in held if column.part}
    return [each for each in held if each.part] if Part.DEAL in parts or len(parts) > 1 else held


def _in_order(cards: list[_Column]) -> list[_Column]:
    """By the numbers in their names, as in p0 to p27 and s0 to s23, unless those have a slip."""
    names = {each: re.split(r"(\d+)", each.name) for each in cards}
    sizes = Counter(name[0] for name in names.values())
    has_slip = len({each.name for each in cards}) < len(cards) or len(PACK) - 1 in sizes.values()
    if has_slip or len(sizes) > 2 or not all(name[1:] for name in names.values()):
        return cards
    found = sorted(cards, key=lambda each: (-sizes[names[each][0]], *map(float, names[each][1::2])))
    numbers = pairwise(float(names[each][-2]) for each in found)
    return found if all(after in (0, 1, before + 1) for before, after in numbers) else cards


def _runs_down(cards: list[_Column]) -> bool:
    """A column holds a whole pack, or the columns are the parts of one deal."""
    across = sum(len(words_in(column.sample[0])) for column in cards)
    counts = (Counter(each.cells.values()) for each in cards if len(each.cells) == len(PACK))
    has_pack = across <= 2 * len(cards) and any({*each.values()} in ({1}, {4}) for each in counts)
    short, *others = sorted(len(column.cells) for column in cards)
    are_halves = len(others) == 1 and 20 < 0.8 * others[0] < short < 0.9 * others[0]
    are_parts = are_halves or any(column.part is Part.STOCK for column in cards)
    return not others or has_pack or (are_parts and across < 40)


def _joined(columns: list[_Column], gap: str) -> _Column:
    rows: dict[int, list[str]] = defaultdict(list)
    for at, column in enumerate(columns):
        heading = _said(column.name) if gap and len(columns) < 20 else ""
        for row, cell in column.cells.items():
            rows[row] += [""] * (min(at, 24) - len(rows[row]))  # A mirrored sheet must still show.
            rows[row].append(heading + cell + "\n" * (len(cell) > _LONG_CELL))
    return _Column("", {row: gap.join(cells) for row, cells in rows.items()})


def _said(text: str) -> str:
    """The text as a line of its own, if it tells which cards follow or in what order."""
    label = labelled(f"{text}:").label
    tells = (label and label.part is not Part.DEAL) or other_order_in(text, has_rows=False)
    return f"\n{text}:\n" if tells else ""
