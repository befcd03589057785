from playwright.async_api import expect

from game.models import Game
from storage.threads import in_thread
from tests.support.deals import QUICK

# So that the second tap is within a double tap's time, however slow the machine is.
STOP_THE_SHIELDS_CLOCK = """{
    Date.now = () => 1e12;
    const setTimer = setTimeout;
    window.setTimeout = (call, ms) => ms === 700 || setTimer(call, ms);
}"""


async def centre_of(button):
    box = await button.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


async def test_a_double_tap_on_new_game_deals_one_game_and_presses_nothing_else(table):
    await table.run_first(STOP_THE_SHIELDS_CLOCK)
    await table.deal(QUICK)
    spot = await centre_of(table.action("new"))
    async with table.page.expect_navigation():
        await table.page.mouse.click(*spot)
    await table.connected()
    await table.page.evaluate("addEventListener('click', (event) => (pressed = event.target))")
    await table.page.mouse.click(*spot)
    assert await table.page.evaluate("pressed.closest('#board')") is None
    assert await in_thread(Game.objects.count) == 2


async def test_nor_does_one_in_the_dialog_that_the_new_board_takes_away(new_table):
    table = await new_table((390, 844))
    page = table.page
    await table.run_first(STOP_THE_SHIELDS_CLOCK)
    await table.open("/")
    await page.locator('#new-game [data-opens="ways"]').press("Enter")
    spot = await centre_of(page.locator("#new-way .button"))
    await page.mouse.click(*spot)
    await expect(page.locator("dialog[open]")).to_have_count(0)
    await table.connected()
    await page.evaluate("addEventListener('click', (event) => (pressed = event.target))")
    await page.mouse.click(*spot)
    assert await page.evaluate("pressed.closest('#board')") is None


async def test_new_game_in_a_running_daily_asks_first_and_the_front_page_leads_back(new_table):
    table = await new_table(locale="en")
    page, question = table.page, table.page.get_by_role("dialog")
    await table.run_first(STOP_THE_SHIELDS_CLOCK)
    await table.start_daily()
    await table.open("/daily/")
    spot = await centre_of(table.action("new"))
    await page.mouse.click(*spot)
    await expect(question).to_contain_text("The clock runs on")
    await page.mouse.click(*spot)  # Neither answers the question nor dismisses it.
    await question.get_by_role("button", name="Start a new game").press("Enter")
    await expect(page.locator(".way-back")).to_be_visible()
