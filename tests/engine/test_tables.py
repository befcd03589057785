"""CSV is read by its columns and JSON by its keys, or they are refused with the cause."""

import csv
import json

import pytest

from game.engine.deal import BadDeal, Deal, DealFault
from game.engine.notation import deal_file
from tests.support.deals import KNOWN, ORDINARY
from tests.support.layouts import (
    TABLES,
    as_csv,
    as_objects,
    numbered,
    parts,
    rank_alone,
    ranks_of,
    side_by_side,
)

CARDS, HALVES, (ROWS, STOCK) = ORDINARY.split(), side_by_side(), parts(ORDINARY)
DEALS = [each["deal"] for each in KNOWN[:3]]
PLACES = [f"p{at}" for at in range(28)] + [f"s{at}" for at in range(24)]
SHEET = [[*row, *[""] * (24 - len(row))] for row in [*ROWS, STOCK]]
PARTS = [["pyramid" if at < 28 else "stock", card] for at, card in enumerate(CARDS)]


def in_file(text):
    return [str(Deal.from_lines(lines)) for lines in deal_file.deals_in(text)]


def mirrored(rows):
    return [row[::-1] for row in rows]


def with_extras(rows):
    return [[at, *row, "checked"] for at, row in enumerate(rows, start=1)]


ONE_DEAL = TABLES | {
    "no header": as_csv(*HALVES, separator="\t"),
    "stock on the left": as_csv(["Stock", "Pyramid"], *mirrored(HALVES), separator=","),
    "stock on the left, no header": as_csv(*mirrored(HALVES)).replace("\r\n", "\n\n"),
    "spaces": "Pyramid  Stock\n" + as_csv(*HALVES, separator=" "),
    "named separator": "sep=~\n" + as_csv(*HALVES, separator="~", quoting=csv.QUOTE_ALL),
    "titles": as_csv(["Min kabale"], ["Gemt", "i går"], [], ["Pyramide", "Bunke"], *HALVES),
    "extra columns": as_csv(["#", "Pyramid", "Stock", "Note"], *with_extras(HALVES)),
    "extra columns, no header": as_csv(*mirrored(with_extras(HALVES))),
    "suit and rank, no header": as_csv(*mirrored(numbered()), separator="|"),
    "decimals": as_csv(["Suit", "Rank"], *([suit, f"{rank}.0"] for _, suit, rank in numbered())),
    "a part for each card": as_csv(["part", "card"], *PARTS[28:], *PARTS[:28]),
    "a column for each place": as_csv(*mirrored([PLACES, CARDS])),
    **{
        f"a slip in name {at}": as_csv([name if n == at else f"p{n}" for n in range(52)], CARDS)
        for at, name in ((0, "o0"), (9, "o9"), (11, "p111"), (51, "p1"))
    },
    "a row for each row": as_csv(*with_extras(SHEET)),
    "a commented card": as_csv(["Pyramid", "Stock"], ["# AS", "2S"], *HALVES),
    "invisible marks": "\0".join(TABLES["suit and rank"]),
    "list": json.dumps(CARDS),
    "rows of objects": json.dumps(
        {"stock": as_objects()[28:], "rows": [as_objects(" ".join(row)) for row in ROWS[::-1]]}
    ),
    "indented": f"```json\n{json.dumps({'data': {'cards': as_objects()}}, indent=2)}\n```",
    "object lines": "\n".join(map(json.dumps, as_objects())),
    "other keys": json.dumps({"id": 7, "level": "hard", "deal": CARDS, "first": "KS"}),
    "half a letter": json.dumps([*CARDS, "\ud83c"]),
    "last comma": TABLES["objects"].replace("]", ",]"),
    "huge number": f'{{"seed": {"9" * 5000}, "deal": "{ORDINARY}"}}',
}


def test_a_table_is_read_as_meant():
    for name, text in ONE_DEAL.items():
        assert [str(Deal.parse(text))] == in_file(text) == [ORDINARY], name


@pytest.mark.parametrize("spell", [str, rank_alone])
def test_a_table_may_hold_several_deals(spell):
    deals = [[*map(spell, deal.split())] for deal in DEALS]
    halves = [[" ".join(deal[28:]), " ".join(deal[:28])] for deal in deals]
    columns = [side_by_side(" ".join(deal)) for deal in deals]
    for text in (
        as_csv(["nr", *PLACES, "note"], *with_extras(deals)),
        as_csv(
            ["nr", "Deal 1", "Deal 2", "Deal 3", "note"], *with_extras(zip(*deals, strict=True))
        ),
        as_csv(["stock", "pyramid"], *halves),
        "".join(as_csv(["Pyramide", "Bunke"], *rows) for rows in columns),
        json.dumps([{"deal": deal, "par": 64} for deal in deals], indent=1),
    ):
        assert list(map(ranks_of, in_file(text))) == list(map(ranks_of, DEALS)), text


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (as_csv(*zip(CARDS[:26], CARDS[26:], strict=True)), DealFault.UNCLEAR_ORDER),
        (as_csv(*mirrored(HALVES), separator=" "), DealFault.UNCLEAR_ORDER),
        (as_csv(["Stock", "Pyramid"], *HALVES), DealFault.WRONG_LENGTH),
        (as_csv(["Pyramid", "Stock (bottom first)"], *HALVES), DealFault.OTHER_ORDER),
        (as_csv(["nr", "suit", "rank"], *numbered()[::-1]), DealFault.UNSORTED),
        (as_csv(*sorted(numbered(), key=lambda row: row[1:])), DealFault.UNSORTED),
        (as_csv(*mirrored(with_extras(SHEET))), DealFault.MIRRORED),
        (json.dumps({"deal": ORDINARY, "reversed": True}), DealFault.OTHER_ORDER),
        ("[" * 3000 + "]" * 3000, DealFault.MISSING),
        ('AS;"' + "\t" * csv.field_size_limit() + '2S"', DealFault.MISSING),
    ],
    ids=range(10),
)
def test_a_doubtful_table_is_refused_with_its_cause(text, fault):
    with pytest.raises(BadDeal) as bad:
        Deal.parse(text)
    assert bad.value.fault is fault


def test_the_cards_of_a_column_count_as_lines(monkeypatch):
    monkeypatch.setattr(deal_file, "MOST_LINES", 40)
    with pytest.raises(deal_file.TooLong):
        deal_file.check_length(TABLES["two columns"])
