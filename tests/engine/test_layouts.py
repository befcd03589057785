"""A typed deal is read as meant or refused with its cause, and never taken for another."""

import json
import random

import pytest

from game.engine.deal import BadDeal, Deal, DealFault
from game.engine.notation.deal_file import deals_in
from game.engine.notation.reading import Note, Reading
from game.engine.notation.typed_lines import lines_in
from tests.support.deals import KNOWN, ORDINARY
from tests.support.layouts import LAYOUTS, as_json, in_lines, parts, rank_alone, ranks_of, written

CARDS = ORDINARY.split()
PYRAMID, STOCK = " ".join(CARDS[:28]), " ".join(CARDS[28:])
ROWS = [" ".join(row) for row in parts(ORDINARY)[0]]
DANISH_RANKS = {"A": "Es", "T": "10", "J": "B", "Q": "D"}
DANISH_SUITS = {"C": "klør", "D": "ruder", "H": "hjerter", "S": "spar"}


def danish_rank(code):
    return DANISH_RANKS.get(code[0], code[0])


def reading(text):
    return Reading(list(lines_in(text)))


def notes(text):
    return [note for note, _ in reading(text).notes()]


def faults(text):
    return [(each.fault, each.cards) for each in reading(text).faults()]


def in_file(text):
    return [str(Deal.from_lines(lines)) for lines in deals_in(text)]


@pytest.mark.parametrize(
    "text",
    [
        *(text for name, text in LAYOUTS.items() if name != "ranks alone"),
        f"Stock: {STOCK}\nPyramid: {PYRAMID}",
        f"Stock: {STOCK} Pyramid: {PYRAMID}",
        f"Pyramid {PYRAMID} Stock {STOCK}",
        f"{STOCK}\n{PYRAMID}",
        f"{STOCK} | {PYRAMID}",
        f"{STOCK}  # stock\n{PYRAMID}  # pyramid",
        f"{STOCK} (bunken)\n{PYRAMID} (pyramiden)",
        "\n".join([*CARDS[28:], "", *CARDS[:28]]),
        "\n".join(f"{number}. {code}" for number, code in enumerate(CARDS, start=1)),
        "\n".join(f"Row {at + 1}: {ROWS[at]}" for at in (3, 0, 6, 1, 2, 5, 4)) + f"\n{STOCK}",
        "\n".join([*(f"Row {at}: {row}" for at, row in enumerate(ROWS[::-1], start=1)), STOCK]),
        written(bottom_first=True, end=" / "),
        written(bottom_first=True, row="{number},", gap=",", stock="stock,"),
        written(bottom_first=True, row="{number}:"),
        written(row="{number}. række: ", stock="Kort i bunken: "),
        written(pyramid="Pyramid (bottom row first):\n", bottom_first=True),
        written(pyramid="Pyramid (28 cards), top to bottom\n", stock="Stock (24): "),
        written(pyramid="Pyramid\n=======\n", stock="Reservekort: ") + "\nHeld og lykke!",
        written(stock_first=True, stock="Pyramid Solitaire\nStock: "),
        written(pyramid="Spil nr. 7 d. 6. januar\n"),
        written(pyramid="27.12.26\n"),
        written(stock="Stock (top card first): "),
        written(bottom_first=True, gap="", end=" "),
        written(bottom_first=True, row="| {number} | ", stock="| Stock | "),
        written(row="{number} ", stock="8 "),
        written() + " vundet på første forsøg",
        written(bottom_first=True, end=" / ") + " / vundet",
        as_json(upside_down=True),
        as_json(upside_down=True, indent=2),
        json.dumps({"deal": written(bottom_first=True)}),
        f"Deck: {ORDINARY}",
        f"Deal #7: {ORDINARY}",
        in_lines(1, 2, 3, 4, 5, 6, 31),
        in_lines(13, 13, 13, 13),
        in_lines(24, 23, 5),
    ],
    ids=lambda text: " ".join(text.split())[:30],
)
def test_a_deal_is_read_as_meant(text):
    assert [str(Deal.parse(text))] == in_file(text) == [ORDINARY]


def test_52_cards_on_one_line_stay_in_the_usual_order():
    assert str(Deal.parse(f"{STOCK} {PYRAMID}".lower())) == f"{STOCK} {PYRAMID}"


@pytest.mark.parametrize(
    "text",
    [
        written(spell=rank_alone),
        written(spell=rank_alone, bottom_first=True, row="{number}: "),
        written(spell=rank_alone, row="{number} "),
        written(spell=danish_rank, pyramid="Mandag den 6. januar\n"),
        written(spell=rank_alone, gap=""),
        "".join(ranks_of(ORDINARY)),
        "\n".join(map(danish_rank, CARDS)),
        " ".join(str("A23456789TJQK".index(code[0]) + 1) for code in CARDS),
        PYRAMID + "\n" + " ".join(map(rank_alone, CARDS[28:])),
    ],
    ids=lambda text: " ".join(text.split())[:30],
)
def test_ranks_alone_are_given_suits_and_that_is_said(text):
    deal = Deal.parse(text)
    assert (ranks_of(deal), len(set(deal.cards))) == (ranks_of(ORDINARY), 52)
    assert (in_file(text), Note.SUITS_GIVEN in notes(text)) == ([str(deal)], True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ORDINARY, []),
        (written(), []),
        (written(bottom_first=True, stock_first=True), [Note.STOCK_FIRST, Note.BOTTOM_FIRST]),
        (LAYOUTS["title"], [Note.TITLE]),
        (in_lines(13, 13, 13, 13), [Note.WRITTEN_ORDER]),
        (f"# bottom row first\n{ORDINARY}", [Note.COMMENT_IGNORED]),
        (f"# stock\n{ORDINARY}", [Note.COMMENT_IGNORED]),
        (f"{ORDINARY} # hand", [Note.COMMENT_IGNORED]),
        ("\n".join([*ROWS[:6], f"{ROWS[6]} # stock", STOCK]), [Note.COMMENT_IGNORED]),
        ("\n".join([*(f"| {row:<20} |" for row in ROWS), f"| {STOCK} |"]), []),
        ("\n".join([*(f'"{row:^20}"' for row in ROWS), STOCK]), []),
    ],
    ids=range(11),
)
def test_whatever_was_assumed_is_said(text, expected):
    assert (str(Deal.parse(text)), notes(text)) == (ORDINARY, expected)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (in_lines(1, 2, 4, 3, 5, 6, 7, 24), (DealFault.WRONG_LENGTH, "3")),
        (in_lines(7, 6, 5, 4, 3, 2, 2, 23), (DealFault.WRONG_LENGTH, "1")),
        (in_lines(4, 1, 7, 2, 6, 3, 5, 24), (DealFault.UNCLEAR_ORDER, "4 1 7 2 6 3 5 24")),
        (in_lines(25, 2, 3, 4, 5, 6, 7), (DealFault.UNCLEAR_ORDER, "25 2 3 4 5 6 7")),
        (in_lines(4, 5, 6, 7, 8, 9, 13), (DealFault.UNCLEAR_ORDER, "4 5 6 7 8 9 13")),
        (in_lines(1, 2, 3, 24, 4, 5, 6, 7), (DealFault.UNCLEAR_ORDER, "1 2 3 24 4 5 6 7")),
        (in_lines(7, 6, 15, 24), (DealFault.UNCLEAR_ORDER, "7 6 15 24")),
        (in_lines(24, 14, 14), (DealFault.UNCLEAR_ORDER, "24 14 14")),
        (f"2. {PYRAMID}\n1. {STOCK}", (DealFault.UNSORTED, "2, 1")),
        (in_lines(27, 25).replace("\n", "\nStock: "), (DealFault.WRONG_LENGTH, "24")),
        ("\n".join([*(f"| {row:>20} |" for row in ROWS), STOCK]), (DealFault.MIRRORED, "")),
        (f"Stock: {ORDINARY}", (DealFault.MISPLACED_LABEL, "Stock")),
        (written(pyramid="Bunken:\n"), (DealFault.MISPLACED_LABEL, "Bunken")),
        (f"Row 7: {PYRAMID}\n{STOCK}", (DealFault.MISPLACED_LABEL, "Row 7")),
        (f"Bottom row first\n{ORDINARY}", (DealFault.OTHER_ORDER, "Bottom row")),
        (written(pyramid="Rows, right to left:\n"), (DealFault.OTHER_ORDER, "right to left")),
        (written(pyramid="Spejlvendt\n"), (DealFault.OTHER_ORDER, "Spejlvendt")),
        (written(stock="Stock (bottom first): "), (DealFault.OTHER_ORDER, "bottom")),
        ("7\n" + written(spell=rank_alone), (DealFault.TOO_MANY, "7")),
        ("7 " + " ".join(ranks_of(ORDINARY)), (DealFault.TOO_MANY, "7")),
        ("\n".join([*(row.rjust(20) for row in ROWS), STOCK]), (DealFault.MIRRORED, "")),
        (
            "\n".join(
                [*("," * (6 - at) + row.replace(" ", ",") for at, row in enumerate(ROWS)), STOCK]
            ),
            (DealFault.MIRRORED, ""),
        ),
        ("AS\n" + written(), (DealFault.REPEATED, "AS")),
    ],
    ids=lambda each: each[1] if isinstance(each, tuple) else "",
)
def test_a_doubtful_layout_is_refused_with_its_cause(text, fault):
    assert faults(text)[0] == fault


def test_a_slip_is_placed_by_row_and_place_in_any_layout():
    for name in LAYOUTS.keys() - {"ranks alone"}:
        read = reading(LAYOUTS[name].replace(CARDS[11], "7X").replace(CARDS[11].title(), "7X"))
        fault = next(read.faults())
        assert (fault.cards, read.spot(fault.places[0])) == ("7X", (5, 2)), name


def test_a_missing_card_is_traced_to_its_row_and_moves_no_other():
    read = reading(written(bottom_first=True).replace(f"{CARDS[11]} ", ""))
    missing, short = read.faults()
    assert (missing.cards, read.spot(short.places[0]).row) == (CARDS[11], 5)
    assert read.cards[read.layout.rows[0].start] == Deal.parse(ORDINARY).cards[0]


def test_a_file_may_have_each_deal_in_another_layout():
    for end in "\n", "\n\n":
        deals = in_file(end.join(LAYOUTS.values()))
        assert list(map(ranks_of, deals)) == [ranks_of(ORDINARY)] * len(LAYOUTS)


def test_every_deal_on_a_line_of_json_is_read():
    first, second = (each["deal"] for each in KNOWN[:2])
    assert in_file(f'[{{"deal": "{first}"}}, {{"deal": "{second}"}}]') == [first, second]


def any_layout(deal, chance):
    spell, gaps = chance.choice(
        [
            (str, [" ", "", ",", "\t"]),
            (str.title, ["", "  "]),
            (rank_alone, [" ", "", ";"]),
            (danish_rank, [" ", ", "]),
            (lambda code: f"{DANISH_SUITS[code[1]]} {danish_rank(code)}", [" ", ", "]),
            (lambda code: DANISH_SUITS[code[1]][0] + danish_rank(code), [" ", ""]),
        ]
    )
    return chance.choice(["", "", "Fra mormor, juleaften\n", "Deal 12\n"]) + written(
        deal,
        bottom_first=chance.random() < 0.5,
        stock_first=chance.random() < 0.5,
        pyramid=chance.choice(["", "", "Pyramid:\n", "# pyramide\n", "\n"]),
        stock=chance.choice(["", "", "Stock: ", "Bunke\n", "Deck: ", "# stock\n", "\n"]),
        row=chance.choice(["", "", "{number}: ", "Række {number}: ", "   "]),
        gap=chance.choice(gaps),
        end=chance.choice(["\n", "\r\n", "\n\n"]),
        spell=spell,
    )


def test_seeded_layouts_are_read_as_meant_alone_and_in_one_file():
    chance, deals = random.Random(13), [each["deal"] for each in KNOWN[:60]]
    texts = [any_layout(deal, chance) for deal in deals]
    alone = [str(Deal.parse(text)) for text in texts]
    assert list(map(ranks_of, alone)) == list(map(ranks_of, deals))
    assert in_file("\n".join(texts[:30])) == alone[:30]


def test_seeded_layouts_with_a_line_lost_doubled_or_moved_never_give_another_deal_silently():
    chance, refused = random.Random(13), 0
    for known in KNOWN[:120]:
        lines = any_layout(known["deal"], chance).split("\n")
        line = lines.pop(chance.randrange(len(lines)))
        for _ in range(chance.randrange(3)):
            lines.insert(chance.randrange(len(lines) + 1), line)
        text = "\n".join(lines)
        try:
            is_as_meant = ranks_of(Deal.parse(text)) == ranks_of(known["deal"])
        except BadDeal:
            refused += 1
        else:
            assert is_as_meant, text
    assert 0 < refused < 120
