import pytest
from playwright.async_api import expect

from tests.browser.wire import Wire
from tests.support.deals import ORDINARY, ORDINARY_LINE, QUICK

IS_UNMOVED = "scrollX === 0 && scrollY === 0 && visualViewport.scale === 1"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "gesture"),
    [((320, 568), "touch_dragging"), ((568, 320), "tapping")],
)
async def test_a_whole_game_is_won_by_touch_with_no_scrolling(new_table, bot, size, gesture):
    phone = await new_table(size, has_touch=True, is_mobile=True)
    await phone.have_dealt(ORDINARY, [], bot)
    await phone.open("/")  # The page that could scroll.
    await phone.play(ORDINARY_LINE, by=getattr(phone, gesture))
    await phone.is_won()
    assert await phone.page.evaluate(IS_UNMOVED)


async def test_a_card_is_dragged_near_its_pair_or_goes_back_a_wobble_taps_and_a_pen_drags(table):
    await table.deal(QUICK)
    await table.dragging("p22", "p21")
    await table.has_moves(1)
    await table.page.mouse.move(*await table.centre("p23"))
    await table.page.mouse.down()
    x, y = await table.centre("p24")
    await table.page.mouse.move(x + 60, y - 100)
    await table.page.mouse.up()
    await table.has_moves(2)
    await table.dragging("p25", "p0")
    await expect(table.page.locator(".ghost")).to_have_count(0)
    await expect(table.slot("p25").locator(".card")).to_have_css("opacity", "1")

    x, y = await table.centre("p27")
    await table.page.mouse.move(x, y)
    await table.page.mouse.down()
    await table.page.mouse.move(x + 3, y + 3)
    await table.page.mouse.up()
    await table.has_moves(3)

    for kind, slot in (("mousePressed", "p25"), ("mouseMoved", "p26"), ("mouseReleased", "p26")):
        x, y = await table.centre(slot)
        pen = {"pointerType": "pen", "button": "left", "clickCount": 1}
        await table.devtools("Input.dispatchMouseEvent", type=kind, x=x, y=y, **pen)
    await table.has_moves(4)


@pytest.mark.advances_clock
async def test_a_wrong_pair_says_why_for_a_while_causes_no_other_and_nothing_is_animated(table):
    await table.deal(QUICK)
    await table.freeze()
    await table.clicking("p21", "p23")
    await expect(table.refusal).to_contain_text("5 + 6 = 11")
    await table.clicking("p25")
    await expect(table.slot("p25")).to_have_attribute("aria-pressed", "true")
    assert "5 + 6" in await table.refusal.text_content()
    await table.page.clock.run_for(4000)
    await table.page.clock.resume()
    await expect(table.refusal).to_be_empty()

    await table.clicking("p22", "p21")  # The second card of a wrong pair stays picked.
    await table.has_moves(1)
    await table.play(["draw"])
    assert await table.page.evaluate("document.getAnimations().length") == 0  # As was asked for.


async def test_a_drop_outlasts_a_swap_ten_quick_taps_are_ten_draws_and_pinching_still_zooms(phone):
    await phone.deal(QUICK)
    await phone.touch("touchStart", await phone.centre("p21"))
    await phone.touch("touchMove", await phone.centre("p10"))
    dragged = await phone.slot("p21").locator("[data-card]").element_handle()
    await phone.page.evaluate("dispatchEvent(new Event('online'))")  # Reconnects.
    await dragged.wait_for_element_state("hidden")
    await phone.connected()
    await phone.touch("touchMove", await phone.centre("p22"))
    await phone.touch("touchEnd")
    await phone.has_moves(1)

    x, y = await phone.centre("stock")
    for _ in range(10):
        await phone.page.touchscreen.tap(x, y)
    await phone.has_moves(11)
    assert await phone.page.evaluate(IS_UNMOVED)

    x, y = await phone.centre("p24")
    await phone.touch("touchStart", (x - 20, y), (x + 20, y))
    for spread in range(30, 130, 10):
        await phone.touch("touchMove", (x - spread, y), (x + spread, y))
    await phone.touch("touchEnd")
    await phone.page.wait_for_function("() => visualViewport.scale > 1.5")
    await phone.has_moves(11)


async def test_feedback_comes_with_the_gesture_and_the_facts_with_the_answer(new_table):
    table = await new_table(animated=True)
    wire = await Wire().attach(table)
    await table.deal(QUICK)
    wire.is_dead = True
    seen = await table.page.evaluate("""() => {
        for (const slot of ["p21", "p22", "stock"]) document.getElementById(`slot-${slot}`).click();
        const moving = (selector) => [...document.querySelectorAll(selector)]
            .filter((card) => card.getAnimations().length).length;
        return [moving(".landing .card"), moving("[data-slot=w] .back"), board.dataset.moves];
    }""")
    assert seen == [2, 1, "0"]
    assert (await table.cards())["p21"] == "5C"
