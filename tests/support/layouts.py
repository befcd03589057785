"""A deal written out in the ways that people do."""

import csv
import io
import json
from itertools import zip_longest

from game.engine.pyramid import ROWS
from tests.support.deals import ORDINARY


def parts(deal):
    cards = deal.split()
    return [cards[row.start : row.stop] for row in ROWS], cards[28:]


def written(
    deal=ORDINARY,
    *,
    bottom_first=False,
    stock_first=False,
    pyramid="",
    stock="",
    row="",
    gap=" ",
    end="\n",
    spell=str,
):
    """`pyramid`, `stock` and `row` come before those; a row's may have its `{number}`."""
    rows, rest = parts(deal)
    lines = [row.format(number=len(cards)) + gap.join(map(spell, cards)) for cards in rows]
    halves = [
        pyramid + end.join(lines[::-1] if bottom_first else lines),
        stock + gap.join(map(spell, rest)),
    ]
    return end.join(halves[::-1] if stock_first else halves)


def rank_alone(code):
    return code[0].replace("T", "10")


def as_json(deal=ORDINARY, *, upside_down=False, indent=None):
    rows, stock = parts(deal)
    if upside_down:
        return json.dumps({"name": "Monday", "stock": stock, "rows": rows[::-1]}, indent=indent)
    return json.dumps({"pyramid": rows, "stock": stock, "par": 64}, indent=indent)


def in_lines(*lengths, deal=ORDINARY):
    cards = iter(deal.split())
    return "\n".join(" ".join(next(cards) for _ in range(length)) for length in lengths)


def ranks_of(deal):
    return [code[0] for code in str(deal).split()]


def as_csv(*rows, separator=";", **options):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, **options).writerows(rows)
    return file.getvalue()


def side_by_side(deal=ORDINARY):
    cards = deal.split()
    return [list(row) for row in zip_longest(cards[:28], cards[28:], fillvalue="")]


def numbered(deal=ORDINARY):
    """Each card's place, suit and value."""
    cards = enumerate(deal.split(), start=1)
    return [[at, suit, "A23456789TJQK".index(rank) + 1] for at, (rank, suit) in cards]


def as_objects(deal=ORDINARY):
    return [{"suit": suit, "rank": rank} for _, suit, rank in numbered(deal)]


TABLES = {
    "two columns": as_csv(["Pyramide", "Bunke"], *side_by_side()),
    "suit and rank": as_csv(["nr", "kulør", "værdi"], *numbered()),
    "objects": json.dumps(as_objects()),
}
LAYOUTS = {
    "rows": written(),
    "bottom first": written(bottom_first=True),
    "bottom first, numbered": written(bottom_first=True, row="{number}: "),
    "stock first": written(stock_first=True),
    "stock first, labelled": written(stock_first=True, stock="Stock: "),
    "stock first, in comments": written(stock_first=True, stock="# stock\n", pyramid="# pyramid\n"),
    "deck": written(pyramid="Pyramid:\n", stock="Deck: "),
    "danish": written(bottom_first=True, stock_first=True, stock="Bunken\n", row="Række {number} "),
    "title": "Pyramid Expert, 6 January\n" + written(),
    "no spaces": ORDINARY.title().replace(" ", ""),
    "json": as_json(),
    "x for ten": written(spell=lambda code: code.replace("T", "X")),
    "ranks alone": written(spell=rank_alone),
}
