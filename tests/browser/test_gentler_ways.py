"""Learning from a rewind, the card count, and the two gentler ways to play."""

import re

import pytest
from playwright.async_api import expect

from game.models import Game
from game.solver.hints import winning_line
from storage.threads import in_thread
from tests.browser.wire import Wire
from tests.support.deals import (
    LATE_SLIP,
    QUICK,
    QUICK_LINE,
    TRAP,
    TRAP_MOVE,
    dealt,
    greedy_line,
    played,
)


@pytest.fixture
async def small(new_table):
    return await new_table((320, 568), has_touch=True, is_mobile=True, locale="en")


async def tap(table, name):
    await table.page.get_by_role("button", name=name).tap()


async def choose(table, *labels):
    """Taps those switches and deals, and returns the new game."""
    before = await table.board.get_attribute("data-socket")
    await table.under_more("ways")
    for label in labels:
        await table.page.locator("#ways").get_by_text(label).tap()
    await tap(table, "Start a new game")
    await expect(table.board).not_to_have_attribute("data-socket", before)
    await table.connected()
    return await in_thread(Game.objects.get, is_current=True)


async def win(table, position, bot):
    """Only the first move and the last two are left to the page."""
    line = [str(move) for move in winning_line(position)]
    moves = int(await table.board.get_attribute("data-moves"))
    await table.play(line[:1], table.tapping)
    await table.have_played(await table.board.get_attribute("data-socket"), line[1:-2], bot)
    await table.has_moves(moves + len(line) - 2)
    await table.play(line[-2:], table.tapping)
    await table.is_won()


async def warned(table):
    # By mouse, since a tap takes the focus last, which may be after the answer has come.
    await table.clicking(*TRAP_MOVE.split("+"))
    await expect(table.refusal).to_contain_text("That move loses the game.")


@pytest.mark.slow
async def test_on_a_phone_a_loss_teaches_and_a_relaxed_and_an_open_game_are_won(small, bot):
    table, page, line = small, small.page, greedy_line(LATE_SLIP)
    await table.deal_and_reach(LATE_SLIP, line, bot)
    await tap(table, "Hint: rewind")
    await table.has_moves(len(line) + 2)
    await expect(table.message).to_contain_text(re.compile("a mistake|bad luck"))
    why = await table.message.inner_text()
    await page.reload()
    await expect(table.message).to_have_text(why)
    await table.connected()
    await win(table, played(dealt(LATE_SLIP), line[:-1]), bot)

    await table.action("new").tap()
    await table.has("moves", "0")
    await table.connected()
    game = await choose(table, "No clock")
    await expect(page.locator("[data-clock]")).to_be_hidden()
    await win(table, dealt(game.deal), bot)
    await expect(page.locator(".outcome dt")).not_to_contain_text(["Time"])

    await table.action("new").tap()
    await table.has("moves", "0")
    await table.connected()
    game = await choose(table, "No clock", "Open pyramid")
    await expect(page.locator("[data-clock]")).to_be_visible()
    cards = await table.cards()
    assert [cards[f"p{place}"] for place in range(28)] == game.deal.split()[:28]
    await win(table, dealt(game.deal), bot)


async def test_a_way_chosen_in_mid_game_is_named_and_reaches_another_tab(small):
    await small.open("/")
    other = await small.page.context.new_page()
    await other.goto("/")
    await small.play(["draw"], small.tapping)
    game = await choose(small, "No clock", "Pure shuffle")
    assert game.is_relaxed
    await small.under_more("ways")
    await small.page.locator("#ways").get_by_label("Hard").click()  # And thought better of.
    await small.page.keyboard.press("Escape")
    await expect(small.page.locator("#ways [value=any]")).to_be_checked()
    await small.action("more").press("Enter")
    await expect(small.page.locator(".tools small")).to_have_text("Mixed · No clock · Pure shuffle")
    await expect(other.locator("#ways [name=relaxed]")).to_be_checked()


async def test_a_warning_takes_back_what_was_tapped_and_goes_with_a_reload_or_the_setting(small):
    wire = await Wire().attach(small)
    await small.choose_way("relaxed", "warn")
    await small.deal(TRAP)
    cards = await small.cards()
    wire.hold_answers()
    await small.tapping(*TRAP_MOVE.split("+"), "stock", "stock")
    wire.release_answers()
    await expect(small.board.locator("[data-warned][data-open]")).to_have_count(2)
    await expect(small.slot("stock").locator("b")).to_have_text("24")
    await tap(small, "Leave it")
    await expect(small.board.locator("[data-warned], .warning")).to_have_count(0)
    assert await small.cards() == cards
    await small.play(["draw"], small.tapping)

    await warned(small)
    await small.page.reload()
    await small.connected()
    assert (await small.refusal.inner_text(), "p21" in await small.cards()) == ("", True)
    await expect(small.slot("w").locator("b")).to_have_text("1")
    await small.under_more("settings")
    await small.page.locator("#settings [name=warn]").uncheck()
    await small.page.keyboard.press("Escape")
    await small.play([TRAP_MOVE], small.tapping)


async def test_the_keyboard_can_insist_on_a_pair_and_heed_or_insist_on_its_redo(small):
    await small.choose_way("relaxed", "warn")
    await small.deal(TRAP)
    await warned(small)
    await expect(small.page.get_by_role("button", name="Leave it")).to_be_focused()
    for key in ("Tab", "Enter"):
        await small.page.keyboard.press(key)
    await small.has_moves(1)
    assert "p21" not in await small.cards()
    await expect(small.slot("stock")).to_be_focused()
    await small.page.keyboard.press("u")
    await small.has_moves(2)
    for answer in (["Escape"], ["Tab", "Enter"]):
        await small.page.keyboard.press("r")
        await expect(small.page.get_by_role("button", name="Leave it")).to_be_focused()
        for key in answer:
            await small.page.keyboard.press(key)
        await expect(small.refusal).to_be_empty()
    await small.has_moves(3)


async def test_a_covered_card_is_read_out_but_not_picked_until_its_cover_has_been_played(small):
    wire = await Wire().attach(small)
    await small.choose_way("open_pyramid")
    await small.deal(QUICK)
    name = re.compile("^king of spades, covered")
    await expect(small.page.get_by_role("button", name=name)).to_be_disabled()
    await small.tapping("p0")
    await expect(small.board.locator("[aria-pressed=true]")).to_have_count(0)
    wire.hold_answers()
    await small.tapping(*"+".join(QUICK_LINE[:5]).split("+"))
    await expect(small.board.locator(".row [data-open]")).to_have_count(5)
    await expect(small.board.locator(".row .back")).to_have_count(0)
    wire.release_answers()
    await small.has_moves(5)
    assert [each["do"] for each in wire.inputs.values()] == QUICK_LINE[:5]


async def test_the_card_count_shows_at_once_in_the_daily_and_follows_undo(small, bot):
    count = small.page.get_by_role("table", name="Card count")
    await small.have_begun_daily(["p27"], bot)
    await small.open("/daily/")
    await expect(count).to_be_hidden()
    await small.under_more("settings")
    await small.page.locator("#settings [name=card_count]").check()
    await small.page.keyboard.press("Escape")
    kings = count.locator("tr > :last-child")
    await expect(count).to_be_visible()
    await expect(kings).to_have_text(["K", "1", "3"])
    await small.action("undo").tap()
    await expect(kings).to_have_text(["K", "0", "4"])
