"""A game by the classic rules, in a browser."""

import pytest
from playwright.async_api import expect

from tests.browser.table import FOCUSED
from tests.browser.wire import Wire
from tests.support.classic import ALL_PASSES, DEAL, LINE, PASS, open_at

pytestmark = pytest.mark.slow
PHONE = (320, 568)


async def test_it_is_won_by_touch_and_a_friend_gets_the_same_rules(new_table, bot):
    table = await new_table(PHONE, has_touch=True)
    await open_at(table, bot)
    assert [(await table.cards())[f"p{place}"] for place in range(28)] == DEAL.split()[:28]
    await table.play(LINE[:3], table.touch_dragging)
    await table.play(LINE[3:], table.tapping)
    await table.is_won()
    await expect(table.page.locator("#panel")).to_contain_text("Klassiske regler")

    friend = await new_table(PHONE, has_touch=True)
    await friend.page.goto(table.page.url.replace("/play/", "/challenge/"))
    await friend.follow(friend.page.locator("main form .button"))
    await friend.connected()
    await friend.has("rules", "classic")
    await friend.play(LINE[:1], friend.tapping)


async def test_it_is_won_by_keyboard(table, bot):
    await open_at(table, bot)
    await table.page.keyboard.press("?")
    await expect(table.page.locator("dialog[open]")).to_contain_text("Tre gennemløb")
    await table.page.keyboard.press("Escape")
    await table.play(["p21+s"], table.typing)
    assert await table.page.evaluate(FOCUSED) == "s"
    await expect(table.page.locator("#announcer")).to_contain_text("På bunken: klør 2.")
    await table.play(LINE[1:], table.typing)
    await table.is_won()


async def test_known_cards_show_at_once_and_a_third_recycle_is_refused(table, bot):
    wire, top = await Wire().attach(table), table.slot("s").locator(".expected")
    await open_at(table, bot, [*PASS, "recycle", *PASS])
    wire.hold_answers()
    for slots, card in (("stock", "8D"), ("s p21", "2C"), ("stock", "JC"), ("s w", "5D")):
        await table.clicking(*slots.split())
        await expect(top).to_have_attribute("data-next", card)
    for _ in range(22):  # One more than there are cards.
        await table.page.keyboard.press("d")
    await expect(table.slot("s").locator(".card")).to_have_count(0)
    wire.release_answers()
    await expect(table.refusal).to_have_text("Du har brugt alle tre gennemløb af bunken.")
    await table.has_moves(len(ALL_PASSES))
    await expect(table.page.locator("#passes")).to_have_text("3 af 3")


async def test_new_game_changes_the_rules_and_remembers_them(table):
    page = table.page
    await table.open("/")
    await page.locator(".actions [data-opens=ways]").click()
    await page.locator("#ways [name=rules]").check()
    for name in ("level", "open_pyramid"):
        await expect(page.locator(f"#ways [name={name}]").first).to_be_hidden()
    await page.locator("#ways .button").click()
    await table.has("rules", "classic")
    await table.connected()
    await table.play(["draw"])
    await table.action("new").click()
    await table.has("moves", "0")
    await table.has("rules", "classic")
    await page.locator(".actions [data-opens=ways]").click()
    await page.locator("#ways [name=rules]").uncheck()
    await page.locator("#ways .button").click()
    await expect(table.slot("s")).to_have_count(0)


async def test_a_page_follows_a_socket_that_deals_by_other_rules(table):
    async def choose_first(route):
        await table.post("/play/new/", choose="on", rules="classic")
        await route.continue_()

    await table.page.route("**/js/board/board.*", choose_first, times=1)
    await table.page.goto("/", wait_until="commit")
    await table.has("rules", "classic")
    await table.connected()
    await table.play(["draw"])
    table.forgive("oobErrorNoTarget")
