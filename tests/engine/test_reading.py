import random
from itertools import cycle, product

import pytest

from game.engine.deal import BadDeal, Deal, DealFault, faults_in
from game.engine.notation.deal_file import deals_in, decoded
from tests.support.deals import KNOWN, ORDINARY, filled

FIRST, SECOND, THIRD = (each["deal"] for each in KNOWN[:3])
ENGLISH = "A 2 3 4 5 6 7 8 9 10 J Q K"
DANISH = "E 2 3 4 5 6 7 8 9 10 B D K"
DANISH_WORDS = "es 2 3 4 5 6 7 8 9 10 knægt dame konge"


def spelled(form, ranks, suits, deal=ORDINARY, gap=" "):
    ranks = dict(zip("A23456789TJQK", ranks.split(), strict=True))
    suits = dict(zip("CDHS", suits.split(), strict=True))
    return gap.join(form.format(r=ranks[rank], s=suits[suit]) for rank, suit in deal.split())


def laid_out(deal, lengths=(1, 2, 3, 4, 5, 6, 7, 24), gap="\n"):
    cards = iter(deal.split())
    return gap.join(
        " ".join(card for _, card in zip(range(n), cards, strict=False)) for n in lengths
    )


def fault_of(text):
    with pytest.raises(BadDeal) as bad:
        Deal.parse(text)
    return bad.value.fault, bad.value.cards, bad.value.places


def read(text):
    outcomes = []
    for lines in deals_in(text):
        try:
            outcomes.append(str(Deal.from_lines(lines)))
        except BadDeal as error:
            outcomes.append((error.fault, error.cards))
    return outcomes


RANKS = [ENGLISH, DANISH, DANISH_WORDS, "Es 2 3 4 5 6 7 8 9 T Kn D K"]
FORMS = ["{r}{s}", "{s}{r}", "{r} {s}", "{s} {r}", "{s}-{r}", '"{r}{s}";']
SUIT_LETTERS = ["C D H S", "k r h s"]
OTHER_SUITS = ["♣ ♦ ♥ ♠", "♧ ♢ ♡ ♤", "♣\ufe0f ♦\ufe0f ❤\ufe0f ♠\ufe0f", "KLØR ruder Hjerter spar"]


@pytest.mark.parametrize("form", FORMS)
def test_ranks_and_suits_are_read_in_either_language_and_order(form):
    # A suit's letter can be a rank's too, so those meet every spelling. The rest take turns.
    turn = FORMS.index(form) % len(RANKS)
    others = zip(RANKS[turn:] + RANKS[:turn], OTHER_SUITS, strict=True)
    for ranks, suits in (*product(RANKS, SUIT_LETTERS), *others):
        text = spelled(form, ranks, suits)
        assert str(Deal.parse(text)) == ORDINARY, text
        assert read(laid_out(FIRST) + "\n" + text) == [FIRST, ORDINARY], text


@pytest.mark.parametrize(
    "text",
    [
        spelled("{r}{s}", ENGLISH, "♣ ♦ ♥ ♠", gap=""),
        spelled("{r} of {s}", ENGLISH, "clubs diamonds hearts spades"),
        ORDINARY.replace("JS", "\U0001f0ab").replace("QH", "\U0001f0bd"),
        f"sep=;\ndeal\n1;{ORDINARY}  # From Monday",
        f"1. {ORDINARY}",
        ORDINARY.replace("QH", "\x1b[1;31mQH\x1b[0m"),
        f'{{"deal": "{ORDINARY}", "par": 64}}',
        "http://localhost:8000/play/?deal=" + ORDINARY.replace(" ", "%20"),
        "Kabale 2:\nPyramide:\n" + laid_out(ORDINARY, (28, 24), "\n\nBunken: "),
    ],
)
def test_what_surrounds_the_cards_is_skipped(text):
    assert [str(Deal.parse(text))] == read(text) == [ORDINARY]


def test_kd_is_the_card_that_a_deal_in_mixed_order_lacks():
    assert str(Deal.parse(ORDINARY.replace("KD", "RK").replace("QC", "KD"))) == ORDINARY
    assert str(Deal.parse(ORDINARY.replace("QC", "klør dame"))) == ORDINARY


def test_a_second_kd_is_not_taken_for_the_missing_queen():
    assert fault_of(ORDINARY.replace("QC", "KD")) == (DealFault.REPEATED, "KD", (8, 25))


def test_kd_beside_dk_is_refused_when_the_order_is_mixed():
    text = ORDINARY.replace("QC", "DK").replace("7H", "H7")
    assert fault_of(text) == (DealFault.UNKNOWN, "DK", (8,))


def test_a_rank_without_its_suit_is_named_where_it_stands():
    text = spelled("{s} {r}", DANISH_WORDS, "klør ruder hjerter spar").replace(
        "hjerter dame", "dame"
    )
    assert fault_of(text) == (DealFault.UNKNOWN, "dame", (3,))


MARKED = ["utf-8-sig", "utf-16", "utf-32"]
UNMARKED = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
SYMBOLS = ("{r}{s}", ENGLISH, "♣ ♦ ♥ ♠")
IN_DANISH = ("{s} {r}", DANISH_WORDS, "klør ruder hjerter spar")
QUOTED = ("“{r}{s}”", ENGLISH, "C D H S")


def seeded_files(spelling):
    shuffler = random.Random(1)
    for gap, count in zip((" ", ",", ";", "\t", "\r\n", "\u00a0", " \u2013 "), cycle((1, 2))):
        deals = [" ".join(shuffler.sample(ORDINARY.split(), 52)) for _ in range(count)]
        yield deals, "\r\n".join(f"Række 1: {spelled(*spelling, deal, gap)}" for deal in deals)


def any_text(chance):
    """ASCII with its controls, Latin-1, or any plane of Unicode. No surrogates or marks."""
    limits = chance.choices([0x20, 0x80, 0x100, 0xD800, 0x110000], k=2)
    codes = (chance.randrange(chance.choice(limits)) for _ in range(chance.randrange(12)))
    return "".join(chr(code) for code in codes if not 0xD800 <= code < 0xE000 and code != 0xFEFF)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", *MARKED, *UNMARKED])
@pytest.mark.parametrize("spelling", [IN_DANISH, QUOTED])
def test_a_file_is_read_in_any_windows_encoding(encoding, spelling):
    for deals, text in seeded_files(spelling):
        assert read(decoded(text.encode(encoding))) == deals


@pytest.mark.parametrize("encoding", ["utf-8", *UNMARKED])
def test_suit_symbols_are_read_after_any_byte_order_mark(encoding):
    for deals, text in seeded_files(SYMBOLS):
        assert read(decoded(f"\ufeff{text}".encode(encoding))) == deals


def test_utf_8_is_never_taken_for_something_else():
    chance = random.Random(1)
    for _ in range(100):
        text = any_text(chance)
        assert decoded(text.encode()) == text


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        (b"", ""),
        (b"\xf8", "ø"),
        (b"\x81\xf8", "\x81ø"),
        (b"coding: latin1 \xc3\xb8", "coding: latin1 ø"),
    ],
)
def test_any_bytes_become_text(raw, text):
    assert decoded(raw) == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16-le"])
def test_a_file_from_another_editor_may_be_appended(encoding):
    raw = f"{FIRST}\n".encode() + spelled(*IN_DANISH).encode(encoding)
    assert read(decoded(raw)) == [FIRST, ORDINARY]


@pytest.mark.parametrize("encoding", UNMARKED)
def test_line_numbers_survive_without_a_byte_order_mark(encoding):
    (lines,) = deals_in(decoded(laid_out(FIRST, gap="\r\n").encode(encoding)))
    assert [line.number for line in lines] == list(range(1, 9))


@pytest.mark.parametrize("encoding", UNMARKED)
def test_suit_symbols_that_lack_a_byte_order_mark_give_no_deal(encoding):
    for _, text in seeded_files(SYMBOLS):
        assert {fault for fault, _ in read(decoded(text.encode(encoding)))} == {DealFault.UNKNOWN}


INVISIBLE = "\0\x01\x1a\x1f\x7f\x9d\xad\u034f\u180e\u200b\u2060\u3164\ufe00\ufeff\U000e0100"


@pytest.mark.parametrize(
    "text",
    [
        f"12. {spelled(*SYMBOLS)} # Monday",
        "Række 1: " + spelled(*IN_DANISH),
        f'{{"deal": "{ORDINARY}"}}',
    ],
    ids=["symbols", "danish", "json"],
)
def test_an_invisible_character_is_ignored_wherever_it_stands(text):
    assert [mark for mark in INVISIBLE if read(mark + mark.join(text) + mark) != [ORDINARY]] == []


@pytest.mark.parametrize("spelling", [IN_DANISH, QUOTED, ("{r}{s}\ufe0f", ENGLISH, "C D H S")])
def test_an_invisible_gap_parts_cards_that_nothing_else_does(spelling):
    gaps = "\0\x1a\x1f\u200b\ufeff\t\v\f\x85\u2028"
    assert [gap for gap in gaps if read(spelled(*spelling, gap=gap)) != [ORDINARY]] == []


@pytest.mark.parametrize("text", [ORDINARY.replace(" ", "\u200b"), ORDINARY.replace("H", "\0H")])
def test_a_typo_is_named_among_invisible_characters(text):
    assert fault_of(text.replace("TC", "TX")) == (DealFault.UNKNOWN, "TX", (2,))


LAYOUTS = [(53,), (1, 2, 3, 4, 5, 6, 7, 25), (28, 25), (13, 13, 13, 14), (1,) * 53]


@pytest.mark.parametrize("lengths", LAYOUTS)
def test_a_faulty_deal_leaves_its_neighbours_alone(lengths):
    faults = {
        "": (DealFault.MISSING, "7C"),
        "7X": (DealFault.UNKNOWN, "7X"),
        "9D": (DealFault.REPEATED, "9D"),
        "7C 7C": (DealFault.REPEATED, "7C"),
    }
    for gap, typo in product(["\n", "\n\n"], faults):
        deals = [FIRST, SECOND.replace("7C", typo), THIRD]
        text = gap.join(laid_out(deal, lengths, gap).strip() for deal in deals)
        assert read(text) == [FIRST, faults[typo], THIRD], text


@pytest.mark.parametrize("lengths", LAYOUTS[:2])
def test_a_short_deal_does_not_take_the_next_apex_though_it_fits(lengths):
    short = laid_out(FIRST.removesuffix(" 9C"), lengths)
    assert read(f"{short}\n{laid_out(filled('9C'))}") == [(DealFault.MISSING, "9C"), filled("9C")]


@pytest.mark.parametrize("lost", ["", " KS"])
def test_two_deals_are_both_refused_if_either_may_own_the_card_between_them(lost):
    deals = [THIRD, FIRST.removesuffix(" 9C"), filled("9C").removesuffix(lost), SECOND]
    text = "\n".join(deals).replace(" ", "\n")
    first, *disputed, last = deals_in(text)
    causes = [[each.fault for each in faults_in(lines)][-1:] for lines in disputed]
    assert causes == [[DealFault.UNCLEAR_END]] * 2
    assert [str(Deal.from_lines(lines)) for lines in (first, last)] == [THIRD, SECOND]


def test_two_short_deals_do_not_make_a_whole_one():
    first, second = FIRST.removesuffix(" 9C"), filled("9C").removesuffix(" KS")
    outcomes = read(f"{laid_out(first)}\n{laid_out(second)}")
    assert outcomes == [(DealFault.MISSING, "9C"), (DealFault.MISSING, "KS")]


def test_a_title_or_a_scrap_spoils_no_deal():
    outcomes = read(f"Mine kabaler\n{laid_out(FIRST)}\n\nAS 2S\n\n{laid_out(SECOND)}")
    assert (len(outcomes), outcomes[::2]) == (3, [FIRST, SECOND])


def test_deals_that_share_a_line_are_parted():
    assert read(f"{FIRST} {SECOND}") == [FIRST, SECOND]


SCRAPS = ["K", "D", "es", "10", "♥", " ", "\n", "row 7", "stock", "#", "?deal=", ORDINARY]


def test_any_text_gives_whole_packs_or_faults():
    chance = random.Random(1)
    for _ in range(50):
        scraps = chance.choices(
            [*SCRAPS, any_text(chance), any_text(chance)], k=chance.randrange(9)
        )
        for text in ("".join(scraps), decoded(chance.randbytes(chance.randrange(20)))):
            outcomes = read(text)
            assert all(isinstance(each, tuple) or len(set(each.split())) == 52 for each in outcomes)
