import pytest

from game.engine.moves import IllegalMove, Refusal, parse_action, parse_move
from tests.support.deals import WINNABLE, dealt, drawn, played


def refusal(position, move):
    with pytest.raises(IllegalMove) as refused:
        position.after(parse_move(move))
    return refused.value.refusal


def codes(cards):
    return " ".join(map(str, cards))


def test_two_open_cards_that_make_thirteen_go_to_the_discard():
    position = played(drawn("KS  6H 7C"), ["p1+p2"])
    assert codes(position.discard) == "6H 7C"
    assert codes(position.in_play().values()) == "KS"


def test_other_sums_are_refused():
    assert refusal(drawn("KS  5H 9C"), "p1+p2") is Refusal.NOT_THIRTEEN


def test_a_half_covered_card_cannot_be_paired():
    position = drawn("""
          KS
         6H 2C
        .  9D 7S
    """)
    assert refusal(position, "p1+p5") is Refusal.NOT_OPEN


def test_a_card_never_pairs_with_the_one_that_covers_it():
    assert refusal(drawn("6H  7C ."), "p0+p1") is Refusal.NOT_OPEN


def test_only_a_king_goes_alone():
    position = drawn("AS  KH QC", waste="KD")
    assert codes(played(position, ["p1", "w"]).discard) == "KH KD"
    assert refusal(position, "p2") is Refusal.NOT_A_KING


def test_pairing_the_waste_uncovers_the_card_beneath():
    position = played(drawn("AS  4H 2C", waste="JD 9S"), ["w+p1"])
    assert codes(position.waste) == "JD"


def test_the_stocks_top_card_is_not_in_play():
    assert refusal(drawn("4H", stock="9S"), "w+p0") is Refusal.NOT_OPEN


def test_the_waste_is_recycled_in_the_order_drawn_without_limit():
    position = drawn("AS", stock="2C 3C 4C")
    assert played(position, ["draw", "draw", "draw", "recycle"] * 10) == position


@pytest.mark.parametrize(
    ("piles", "move", "expected"),
    [
        ({"waste": "2C"}, "draw", Refusal.STOCK_EMPTY),
        ({"stock": "2C", "waste": "3C"}, "recycle", Refusal.STOCK_NOT_EMPTY),
        ({}, "recycle", Refusal.NO_CARDS_TO_TURN),
    ],
)
def test_the_stock_turns_only_when_it_can(piles, move, expected):
    assert refusal(drawn("AS", **piles), move) is expected


def test_an_empty_pyramid_wins_whatever_is_left_and_ends_the_game():
    position = played(drawn("KS", stock="2C", waste="3C"), ["p0"])
    assert position.is_won
    assert refusal(position, "draw") is Refusal.ALREADY_WON


def test_every_known_line_is_a_win():
    assert len(WINNABLE) > 150
    assert all(played(dealt(each["deal"]), each["line"]).is_won for each in WINNABLE)


@pytest.mark.parametrize("text", ["", "p28", "p1+p1", "w+w", "p1+p2+p3", "stock", "P1", "p1+"])
def test_text_that_is_no_move_is_rejected(text):
    with pytest.raises(ValueError, match="not a move"):
        parse_move(text)


@pytest.mark.parametrize("text", ["w+p22", "p3+p4", "w", "recycle", "undo", "hint:draw", "lost:31"])
def test_an_action_is_written_as_it_was_read(text):
    assert str(parse_action(text)) == text
