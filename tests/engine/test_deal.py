import pytest

from game.engine.deal import BadDeal, Deal, DealFault
from tests.support.deals import ORDINARY


@pytest.mark.parametrize(
    "text",
    [
        ORDINARY.lower(),
        ORDINARY.replace("T", "10"),
        ORDINARY.replace(" ", ", "),
        ORDINARY.replace(" ", "\u00a0"),
        "\ufeff" + ORDINARY.replace(" ", "\r\n"),
    ],
)
def test_a_deal_is_read_however_it_is_spaced_and_cased(text):
    assert str(Deal.parse(text)) == ORDINARY


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ORDINARY.replace("QH", "QX"), (DealFault.UNKNOWN, "QX", (3,))),
        (ORDINARY.replace("QH", "JS"), (DealFault.REPEATED, "JS", (1, 3))),
        (ORDINARY + " TC", (DealFault.REPEATED, "TC", (2, 53))),
        (ORDINARY.replace("QH", ""), (DealFault.MISSING, "QH", ())),
    ],
)
def test_a_bad_deal_names_the_card_at_fault(text, expected):
    with pytest.raises(BadDeal) as bad:
        Deal.parse(text)
    assert (bad.value.fault, bad.value.cards, bad.value.places) == expected
