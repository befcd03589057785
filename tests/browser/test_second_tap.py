"""What comes under a finger ignores it for a moment, and nothing else does."""

from playwright.async_api import expect

from game.models import Game
from leaderboard.dailies import days
from races.models import Race
from storage.threads import in_thread
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.tournaments import seat_a_crowd
from tests.support.visitors import deal_daily

# So that the second tap is in time, however slow the machine is.
STOP_THE_GUARDS_CLOCK = """{
    Date.now = () => 1e12;
    const setTimer = setTimeout;
    window.setTimeout = (call, ms) => [600, 2000].includes(ms) || setTimer(call, ms);
    addEventListener("pointerdown", (event) => (window.pressed = event.target.localName), true);
}"""


async def tap(control):
    """Returns a second tap on the same spot, which says whether it was kept from what lay there."""
    await control.scroll_into_view_if_needed()
    page, box = control.page, await control.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    is_touch = await page.evaluate("navigator.maxTouchPoints")
    press = page.touchscreen.tap if is_touch else page.mouse.click
    await press(x, y)

    async def second_is_ignored():
        await page.evaluate("new Promise(requestAnimationFrame)")  # Once it can be seen.
        await press(x + 5, y - 5)
        return await page.evaluate("pressed") == "tap-shield"

    return second_is_ignored


async def test_a_second_tap_presses_only_what_stayed_put(new_table, bot):
    table = await new_table((390, 750), has_touch=True, is_mobile=True)
    page = table.page
    await table.run_first(STOP_THE_GUARDS_CLOCK)
    await table.open(await table.have_dealt(QUICK, QUICK_LINE[:-1], bot))
    moves = len(QUICK_LINE) - 1
    assert not await (await tap(table.slot("stock")))()
    await table.has_moves(moves + 2)

    second_is_ignored = await tap(table.slot("p0"))
    await table.is_won()  # A push.
    assert await second_is_ignored()

    await page.dispatch_event("body", "wheel")  # Lifts the shield, under which New game lies.
    second_is_ignored = await tap(table.action("new"))
    await page.wait_for_url("/")  # Another page.
    assert await second_is_ignored()

    await table.connected()
    second_is_ignored = await tap(table.action("more"))
    assert await second_is_ignored()
    await expect(page.locator("#more")).to_be_visible()
    assert await (await tap(page.locator("#more .dialog-head button")))()

    await page.locator('.tools [data-opens="ways"]').dispatch_event("click")
    second_is_ignored = await tap(page.locator("#new-way .button"))
    await expect(page.locator("dialog[open]")).to_have_count(0)  # A swap.
    assert await second_is_ignored()
    assert await in_thread(Game.objects.count) == 3

    await in_thread(deal_daily, days.today())
    await page.goto("/daily/")
    second_is_ignored = await tap(table.action("start"))
    await table.connected()
    assert await second_is_ignored()
    await page.keyboard.press("v")
    await table.slot("stock").tap()
    await table.has_moves(2)


async def test_stopping_everybody_twice_on_a_full_screen_starts_no_round(table):
    page = table.page
    await table.run_first(STOP_THE_GUARDS_CLOCK)
    screen = await table.post("/race/tournament/")
    await in_thread(seat_a_crowd, 2)
    await page.goto(screen.url)
    await page.locator("[data-full-screen]").press("Enter")
    await page.wait_for_function("() => document.fullscreenElement")
    await table.action("start").press("Enter")
    await expect(page.locator("[data-rival]")).to_have_count(2)
    await expect(page.locator("#room-countdown")).to_be_empty()
    await page.locator("#ask-to-end").press("Enter")
    second_is_ignored = await tap(table.action("end-round"))
    await expect(table.action("start")).to_be_visible()
    assert await second_is_ignored()
    assert await in_thread(Race.objects.count) == 1
