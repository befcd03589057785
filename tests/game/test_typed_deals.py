"""The form at /solve/, and the solution of a deal that was typed into it."""

import html
import re
from contextvars import copy_context
from urllib.parse import quote

import pytest
from django.test import Client

from game.dealing.solutions import FindPar
from game.models import Game, Solution
from realtime import limits
from storage import jobs
from tests.support.deals import (
    KNOWN,
    ORDINARY,
    ORDINARY_LINE,
    QUICK,
    UNWINNABLE,
)
from tests.support.layouts import LAYOUTS, TABLES, in_lines, ranks_of, written
from tests.support.markup import text_of
from tests.support.visitors import Visitor

LOST = UNWINNABLE[0]["deal"]
CARDS = ORDINARY.split()


def solve(visitor, text, **options):
    return visitor.post("/solve/", {"deal": text, "solve": ""}, follow=True, **options)


def pictured(page):
    return " ".join(re.findall(r'data-read="(\w+)"', page))


def marked(page):
    """The row and the place of each card that the picture marks."""
    rows = re.findall(r'data-row="(\w+)"(.*?)</ol>', page, re.DOTALL)
    return [
        (row, place)
        for row, cards in rows
        for place, attributes in enumerate(re.findall("<li([^>]*)>", cards), start=1)
        if "data-slip" in attributes
    ]


def in_the_form(page):
    return html.unescape(re.search(r"<textarea[^>]*>\n(.*)</textarea>", page, re.DOTALL)[1])


def correction(page):
    return re.search(r'href="([^"]+)" data-action="correct"', page)[1]


def test_every_layout_is_taken_as_the_same_deal_which_is_pictured_and_solved(guest):
    Solution.objects.create(deal=ORDINARY, line=" ".join(ORDINARY_LINE), par=64)
    for name in (LAYOUTS | TABLES).keys() - {"ranks alone"}:
        address = guest.post("/solve/", {"deal": (LAYOUTS | TABLES)[name], "solve": ""}).url
        assert Game.objects.get(key=address.split("/")[2]).deal == ORDINARY, name
    page = solve(guest, LAYOUTS["danish"]).text
    assert (pictured(page), "The shortest win: 64 moves" in page) == (ORDINARY, True)
    assert quote(ORDINARY) in guest.page("/play/?deal=" + quote(TABLES["suit and rank"]))


def test_ranks_alone_are_given_suits_and_both_the_solution_and_the_board_say_so(guest):
    page = solve(guest, LAYOUTS["ranks alone"]).text
    assert (ranks_of(pictured(page)), "given them out" in page) == (ranks_of(ORDINARY), True)
    board = guest.post("/solve/", {"deal": LAYOUTS["ranks alone"], "play": ""}, follow=True).text
    assert "suits chosen by us" in board
    assert "suits chosen by us" in guest.get("/play/", {"deal": LAYOUTS["ranks alone"]}).text


@pytest.mark.parametrize(
    ("deal", "line", "says"),
    [
        (ORDINARY, ORDINARY_LINE, "The shortest win"),
        (ORDINARY, None, "Looking for the shortest win"),
        (LOST, [], "could never be won"),
    ],
    ids=["solved", "waiting", "lost"],
)
def test_a_solution_offers_to_play_the_deal_and_to_correct_it_as_typed(guest, deal, line, says):
    if line is not None:
        Solution.objects.create(deal=deal, line=" ".join(line), par=len(line) or None)
    text = "\nFra <b>mormor</b>\n" + written(deal, bottom_first=True, spell=str.lower)
    page = solve(guest, text).text
    assert (says in page, page.count("<h1"), "<b>mormor" in page) == (True, 1, False)
    assert in_the_form(guest.page(correction(page))) == text
    form = re.search(r'name="deal" value="([^"]+)".*?name="play" data-action="play"', page, re.S)
    assert guest.game_at(guest.post("/solve/", {"deal": form[1], "play": ""}).url).deal == deal


def test_a_deal_whose_text_was_not_kept_is_corrected_row_by_row(guest):
    address = correction(solve(guest, ORDINARY).text)
    Game.objects.update(typed_text="")
    assert in_the_form(guest.page(address)) == written()


@pytest.mark.postgres
def test_the_form_shows_neither_a_strangers_deal_nor_one_that_was_dealt(guest):
    address, stranger = correction(solve(guest, ORDINARY).text), Visitor()
    dealt = stranger.game_at(f"/play/?deal={QUICK}")
    for each in address, f"/solve/?game={dealt.key}", "/solve/?game=%00":
        assert in_the_form(stranger.page(each)) == ""


@pytest.mark.parametrize(
    ("text", "says", "marks"),
    [
        (
            written(bottom_first=True).replace(CARDS[11], "7X"),
            "Row 5, place 2: “7X” is not a card.",
            [("5", 2)],
        ),
        (
            written(stock_first=True).replace(CARDS[30], "QH"),
            "The queen of hearts is there twice: in the stock, place 3 and in row 2, place 2.",
            [("2", 2), ("stock", 3)],
        ),
        (written().replace("QH", "Q"), "Row 2, place 2: “Q” has no suit.", [("2", 2)]),
        (written().replace(" QH", ""), "Row 2 has 1 card, but should have 2.", []),
        (in_lines(24, 14, 14), "The lines have 24 14 14 cards", []),
        (f"Stock: {ORDINARY}", "“Stock” doesn’t fit where it stands", []),
        (f"Mirrored\n{ORDINARY}", "“Mirrored” suggests another order", []),
        (ORDINARY + " #" + "x" * 10_000, "10000 characters at most", []),
    ],
    ids=["typo", "twice", "no suit", "short row", "unclear", "label", "mirrored", "too long"],
)
def test_a_slip_is_named_and_marked_by_row_and_place_and_the_text_is_kept(db, text, says, marks):
    response = solve(Visitor(), text)
    assert (response.status_code, says in text_of(response.text)) == (400, True)
    assert (marked(response.text), in_the_form(response.text)) == (marks, text)


def test_a_fifth_card_of_a_rank_marks_all_five(db):
    page = solve(Visitor(), LAYOUTS["ranks alone"].replace("J", "Q", 1)).text
    assert (len(marked(page)), "1 card is missing: jack." in page) == (5, True)


def test_danish_names_cards_in_words(db):
    text = ORDINARY.replace("QH", "KD")
    page = solve(Visitor(), text, headers={"accept-language": "da"}).text
    said = text_of(re.search(r'<div id="fault".*?</div>', page, re.DOTALL)[0]).lower()
    assert ("ruder konge" in said, "hjerter dame" in said) == (True, True)
    assert not re.search(r"\b(kd|qh)\b", said)


def test_the_picture_follows_the_typing_without_complaint_and_stores_nothing(db):
    page = Visitor().post("/solve/", {"deal": in_lines(1, 2, 1), "preview": ""}).text
    assert (pictured(page), 'id="fault"' in page) == (" ".join(CARDS[:4]), False)
    assert not Game.objects.exists()


def test_a_deal_that_is_refused_by_a_limit_is_still_in_the_form(guest, settings):
    settings.LIMITS = {"NEW_GAMES": 0}
    context = copy_context()
    context.run(limits.address.set, "192.0.2.1")
    response = context.run(solve, guest, written())
    assert (response.status_code, in_the_form(response.text)) == (429, written())


def test_a_games_address_without_cookies_names_the_cause(db):
    address = Client().post("/solve/", {"deal": QUICK}).url
    assert "needs cookies" in Client().get(address, headers={"accept-language": "en"}).text


def test_one_guests_many_deals_leave_another_player_their_share(guest, settings):
    settings.LIMITS = {"PAR_QUEUE": 4}
    deals, other = [known["deal"] for known in KNOWN[:7]], Visitor()
    assert {solve(guest, deal).status_code for deal in deals[:4]} == {200}
    refused = solve(guest, deals[4])
    assert (refused.status_code, 'data-action="play"' in refused.text) == (429, True)
    assert {solve(other, deal).status_code for deal in deals[5:]} == {200}
    turns = [jobs.claim([FindPar.queue]).argument for _ in range(4)]
    assert turns == [deals[at] for at in (0, 5, 1, 6)]
