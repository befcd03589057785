"""Typed deals, solutions and reviews under the classic rules."""

import html
import re

import pytest
from django.utils import translation

from game import coaching
from game.dealing import solver_pools
from game.engine.moves import Turn, parse_move
from game.engine.position import Position
from game.engine.rules import CLASSIC, DANISH
from game.engine.view import View
from game.models import Game, Solution
from game.review.instructions import instruction
from game.solver.par import TooHard
from game.solver.verdict import can_win
from storage.models import Job
from tests.game.test_typed_deals import correction, in_the_form
from tests.support.deals import BY_RULES, PARS, QUICK, QUICK_LINE, filled, played
from tests.support.jobs import do_jobs
from tests.support.layouts import written
from tests.support.markup import text_of
from tests.support.visitors import play

# The apex needs a nine from the stock.
NEEDS_A_NINE = filled("4H " + " ".join(QUICK.split()[1:28]))
A_PASS = ["draw"] * 24


def chosen(page):
    return re.findall(r'name="rules" value="(\w+)" required checked', page)


def other_rules(guest, page):
    form = re.search(r'<form class="by-rules".*?</form>', page, re.DOTALL)[0]
    fields = re.findall(r'name="(deal|solve|rules)"(?: value="([^"]*)")?', form)
    return guest.post("/solve/", {name: html.unescape(value) for name, value in fields}).url


def classic_game(guest, deal, *moves):
    game = guest.game_at(guest.post("/solve/", {"deal": deal, "rules": "classic"}).url)
    play(game, *moves)
    return game.get_absolute_url()


def test_each_answer_names_its_rules_and_leads_to_the_other_with_the_text_as_typed(guest):
    text = written(BY_RULES, bottom_first=True)
    danish = guest.post("/solve/", {"deal": text, "solve": ""}).url
    classic = other_rules(guest, guest.page(danish))
    assert "Classic rules." in guest.reads(classic)  # While it waits, too.
    do_jobs("par")
    assert re.search(rf"shortest win: {PARS[0]} moves.*Danish rules\.", guest.reads(danish))
    page = guest.page(classic)
    assert re.search(rf"shortest win: {PARS[1]} moves.*Classic rules\.", text_of(page))
    assert (other_rules(guest, page), Game.objects.count()) == (danish, 2)
    form = guest.page(correction(page))
    assert (in_the_form(form), chosen(form)) == (text, ["classic"])
    assert 'name="rules" value="classic">' in page.partition('data-action="other-rules"')[2]

    moves = guest.page(f"{classic}?step={PARS[1]}")
    assert ("The pyramid is empty" in moves, "Classic rules" in moves) == (True, True)
    assert ("as-read" in moves, f'href="{classic}" aria-label="Back"' in moves) == (False, True)


def test_only_the_form_starts_with_the_remembered_rules(guest):
    assert chosen(guest.page("/solve/")) == ["danish"]
    assert chosen(guest.get("/play/?rules=classic", follow=True).text) == ["classic"]
    guest.post("/solve/", {"deal": QUICK, "solve": ""})
    guest.player.save_preferences({"rules": "classic"})
    assert chosen(guest.page("/solve/")) == ["classic"]
    assert guest.game_at(guest.post("/solve/", {"deal": QUICK}).url).rules == DANISH


def test_a_link_deals_by_the_rules_that_it_names(bot):
    page = bot.get(f"/play/?deal={QUICK.replace(' ', '+')}&rules=classic").text
    assert re.search(r'rel="canonical" href="[^"]+&amp;rules=classic"', page)
    bot.connect(re.search(r'data-socket="(/ws/start/[^"]+)"', page)[1] + "?page=12345678").receive()
    assert Game.objects.get().rules == CLASSIC


def test_a_refusal_keeps_the_cards_and_the_rules(guest):
    sent = {"deal": QUICK, "rules": "<b>tripeaks"}
    for response in guest.get("/play/", sent), guest.post("/solve/", sent | {"solve": ""}):
        assert (response.status_code, "know those rules" in response.text) == (400, True)
        assert (in_the_form(response.text), chosen(response.text)) == (QUICK, [])
    assert not Game.objects.exists()
    assert chosen(guest.post("/solve/", {"deal": "AS", "rules": "classic"}).text) == ["classic"]


def test_a_deal_that_is_too_hard_is_never_called_lost(guest, monkeypatch):
    def give_up(*_):
        raise TooHard

    Solution.objects.create(deal=QUICK, rules=CLASSIC, is_too_hard=True)
    game = classic_game(guest, QUICK, "draw", "give-up")
    typed = guest.post("/solve/", {"deal": QUICK, "rules": "classic", "solve": ""}).url
    monkeypatch.setattr(solver_pools.pool, "run_from_thread", give_up)
    for path in typed, f"{game}solution/", f"{game}review/":
        said = guest.reads(path)
        assert "too hard for our solver" in said
        assert not re.search("never be won|Can be won|still be won", said)


@pytest.mark.parametrize(
    ("rules", "before", "move", "says"),
    [
        (CLASSIC, "", "p21+p22", "Remove the 5 of clubs and 8 of clubs.\nFrom row 7."),
        (
            CLASSIC,
            "",
            "draw",
            "Move the 9 of hearts to the waste.\nThe stock then shows the 4 of spades.",
        ),
        (DANISH, "", "draw", "Move the 9 of hearts to the waste.\nThe stock then has 23 cards."),
        (
            CLASSIC,
            "",
            "s+p25",
            "Remove the 9 of hearts and 4 of clubs.\nFrom the stock and row 7.",
        ),
        (
            CLASSIC,
            "draw",
            "s+w",
            "Remove the 4 of spades and 9 of hearts.\nFrom the stock and the waste.",
        ),
        (
            CLASSIC,
            "draw " * 24,
            "recycle",
            "Turn the waste over.\nThe stock then shows the 9 of hearts.",
        ),
    ],
    ids=["pair", "draw", "danish draw", "stock", "piles", "recycle"],
)
def test_a_solution_names_each_card_and_where_it_lies(rules, before, move, says):
    deal = filled(" ".join(QUICK.split()[:28]) + " 9H 4S")
    with translation.override("en"):
        assert instruction(Position.after_opening(deal, before, rules), parse_move(move)) == says
        assert "waste over" in coaching.losing_move(Turn.RECYCLE, View())


def test_a_review_names_the_draw_that_lost_and_has_par_but_no_coach(guest):
    line = [*QUICK_LINE[:-1], *A_PASS, "recycle", *A_PASS, "recycle", *A_PASS]
    start = Position.after_opening(NEEDS_A_NINE, "", CLASSIC)
    fatal = next(n for n in range(65, 99) if not can_win(played(start, line[: n + 1])))
    game = classic_game(guest, NEEDS_A_NINE, *line, "give-up")
    page = guest.page(f"{game}review/")
    assert f'data-step="{fatal}" data-can-win="true"' in page
    blame = re.search(r"Moving the [\w ]+ to the waste lost the game\.", page)[0]
    assert re.search(r"Better: Remove the 9 of \w+ and 4 of hearts", page)
    assert ("Thinking" in page, "/skill/" in page, Job.objects.filter(task="assess").exists()) == (
        False,
    ) * 3
    assert guest.get(f"{game}skill/").status_code == 404

    guest.page(f"{game}solution/")
    do_jobs("par")
    assert "data-par=" in guest.page(f"{game}review/")
    assert "Classic rules" in guest.reads(f"{game}solution/")
    again = guest.post(f"{game}play-on/", follow=True)
    assert blame in again.text
    assert play(guest.game_at("/")).state.position == played(start, line[:fatal])
