"""The board under one thumb."""

import pytest
from playwright.async_api import expect

from tests.browser.fit import LARGE_TEXT_SIZE, faults_of, large_text
from tests.browser.wire import Wire
from tests.support.deals import QUICK

TALL = (390, 844)
PLACES = """() => [scrollY, ...[...document.querySelectorAll("[data-slot], [data-action]")]
    .map((element) => element.getBoundingClientRect().toJSON())]"""
CONTROLS = "#board :is(a, button, input, summary):not([data-slot]):visible"


async def test_a_board_has_few_controls_and_its_cards_withstand_large_text(phone, bot):
    page, prices = phone.page, []
    await phone.have_begun_daily([], bot)
    for path in ("/daily/", "/", "/journey/1/"):
        await page.set_viewport_size({"width": 390, "height": 664})
        await phone.open(path)
        assert 4 <= await page.locator(CONTROLS).count() <= 5, path
        prices += [await phone.action("hint").locator("small").all_inner_texts()]
        await page.set_viewport_size(dict(zip(("width", "height"), LARGE_TEXT_SIZE, strict=True)))
        usual = await phone.slot("p21").bounding_box()
        async with large_text(phone):
            await expect(page.locator("html")).to_have_css("font-size", "32px")
            assert (await phone.slot("p21").bounding_box())["width"] >= 0.9 * usual["width"], path
    await phone.under_more("help")
    await expect(page.locator("#help .stars")).to_have_count(3)
    await expect(page.locator("#help")).to_contain_text("85")  # The step's goal.
    (daily,), free, (step,) = prices
    assert (free, "+20" in daily, "1★" in step) == ([], True, True)


async def test_on_a_tall_screen_the_open_cards_lie_low_and_so_may_the_piles(new_table):
    phone = await new_table(TALL, locale="en", has_touch=True, is_mobile=True)
    page = phone.page
    await phone.deal(QUICK)
    stock, waste, apex, discard, card = [
        await phone.centre(slot) for slot in ("stock", "w", "p0", "discard", "p24")
    ]
    assert stock[0] < waste[0] < apex[0] < discard[0]
    assert TALL[1] * 0.3 < stock[1] == waste[1] == discard[1] < apex[1]
    assert card[1] > TALL[1] * 3 / 4

    for hand, side, line in (
        ("Bottom left", -1, ["p21+p22", "draw"]),
        ("Bottom right", 1, ["p23+p24", "w+p16"]),
    ):
        await phone.under_more("settings")
        await page.get_by_label(hand, exact=True).tap()
        await page.keyboard.press("Escape")
        stock, waste, card = [await phone.centre(slot) for slot in ("stock", "w", "p24")]
        assert side * stock[0] > side * waste[0] > side * card[0]
        assert stock[1] == waste[1] > card[1]
        await phone.play(line, by=phone.touch_dragging)
        await phone.slot("p27").focus()
        await page.keyboard.press("ArrowDown")
        await expect(page.locator(".pile:focus")).to_have_count(1)
        await page.keyboard.press("ArrowUp")
        await expect(page.locator(".row :focus")).to_have_count(1)


@pytest.mark.parametrize("size", [(320, 568), (844, 390)])
@pytest.mark.advances_clock
async def test_no_notice_covers_or_moves_a_card_or_a_button(new_table, bot, size):
    phone = await new_table(size)
    page, wire = phone.page, await Wire().attach(phone)
    await phone.have_dealt(QUICK, [], bot)
    token = next(c["value"] for c in await page.context.cookies() if "csrftoken" in c["name"])
    saved = {"changed": "sound", "csrfmiddlewaretoken": token}
    await page.request.post("/settings/", form=saved, max_redirects=0)  # Its receipt waits.
    await phone.open("/")
    places = await page.evaluate(PLACES)

    async def is_undisturbed_by(notice):
        await expect(page.locator(f".messages > {notice}")).not_to_be_empty()
        assert await page.evaluate(PLACES) == places
        assert await faults_of(page, [size]) == []

    await is_undisturbed_by(".notices")
    await phone.play(["draw"])
    await expect(page.locator(".notices")).to_have_count(0)
    assert await page.evaluate(PLACES) == places
    await phone.action("hint").click()
    await is_undisturbed_by("#message")
    await phone.clicking("p21", "p23")
    await is_undisturbed_by("#refusal")
    wire.is_dead = True
    await page.clock.run_for(5800)
    await is_undisturbed_by(".offline")
    await expect(page.locator(".offline")).to_contain_text("Ingen forbindelse")
