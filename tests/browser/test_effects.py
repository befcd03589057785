"""The celebration, sound, the buzz and pairing with one tap."""

import asyncio
from itertools import pairwise

import pytest
from playwright.async_api import expect

from tests.browser.wire import Wire
from tests.support.deals import QUICK, QUICK_LINE, filled
from tests.support.waiting import eventually

# Both open eights can take the five, and each of them has only the five.
TWO_EIGHTS = filled(" ".join(QUICK.split()[:21]) + " 5C 8C 6C 7C 4C 8S KC")

HAS_ONE_TAP = """async () => {
    const effects = await import(document.querySelector('link[href*="board/effects"]').href);
    while (!effects.oneTap) await new Promise((resolve) => setTimeout(resolve, 10));
}"""

SPY = """
    Object.assign(window, { notes: [], buzzes: [] });
    navigator.vibrate = (pattern) => buzzes.push(pattern);
    AudioBufferSourceNode.prototype.connect = function (node) {
        window.rustled = true;
        return AudioNode.prototype.connect.call(this, node);
    };
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) {
        notes.push(this.frequency.value);
        start.call(this, at);
    };
"""

# The peak, the seconds until it is inaudible, and the pitch of what rings on after the rustle.
RENDER = """async ([name, run]) => {
    const { compose } = await import("/static/js/effects/sound.js");
    const rate = 44100;
    const audio = new OfflineAudioContext(1, 3 * rate, rate);
    compose(audio, name, run);
    const wave = (await audio.startRendering()).getChannelData(0);
    const tail = wave.slice(0.25 * rate, 0.35 * rate);
    return {
        peak: wave.reduce((peak, each) => Math.max(peak, Math.abs(each)), 0),
        seconds: wave.findLastIndex((each) => Math.abs(each) > 0.002) / rate,
        hertz: tail.filter((each, n) => each > 0 && tail[n - 1] <= 0).length * 10,
    };
}"""


@pytest.mark.advances_clock
@pytest.mark.parametrize("ending", ["time", "tap", "key"])
async def test_a_win_is_celebrated_with_its_cards_unless_skipped(new_table, bot, ending):
    table = await new_table(animated=True)
    page, panel = table.page, table.page.locator("#panel")
    await table.have_dealt(QUICK, QUICK_LINE[:-1], bot)
    await table.open("/")
    await table.freeze()
    await table.slot("p0").press("Enter")
    await expect(page.locator(".celebration .card")).to_have_count(28)
    await expect(panel).to_have_css("opacity", "0")
    await expect(page.locator("#announcer")).to_contain_text("Kabalen gik op")
    await expect(panel.locator("[data-focus]")).to_be_focused()
    if ending == "time":
        await page.clock.run_for(2000)
    elif ending == "tap":
        link = await page.locator(".masthead a").first.bounding_box()
        await page.mouse.click(link["x"] + 5, link["y"] + 5)
    else:
        await table.action("new").press("Enter")
    await page.clock.resume()
    await expect(panel).to_have_css("opacity", "1")
    await expect(page.locator(".celebration")).to_have_count(0)
    await expect(panel.locator(".wreath .card")).to_have_count(4)
    await table.is_won()  # What skipped it pressed nothing.
    if ending == "time":
        await table.action("new").click()
        await table.has("status", "playing")
        await expect(table.board).to_be_focused()
        await expect(page.locator("#announcer")).to_contain_text("Frit nu")
    elif ending == "key":
        await table.open(page.url)
        await table.is_won()
        assert await page.locator("[data-celebrating], .celebration, .wreath").count() == 0


async def test_the_result_comes_even_if_the_celebration_never_does(new_table, bot):
    table, held = await new_table(animated=True, cached=False), []
    await table.page.route("**/effects/**", lambda route: held.append(route))
    await table.deal_and_reach(QUICK, QUICK_LINE, bot)
    await table.is_won()
    await expect(table.page.locator("#panel")).to_have_css("opacity", "1")
    await asyncio.to_thread(eventually, lambda: held)
    await held[0].abort()
    await table.action("new").click()
    await table.has("status", "playing")
    table.forgive("ERR_FAILED")


async def test_a_win_that_a_page_hears_of_afterwards_is_not_celebrated(new_table, bot):
    table = await new_table(animated=True)
    wire = await Wire().attach(table)
    await table.open(await table.have_dealt(QUICK, QUICK_LINE[:-1], bot))
    wire.is_dead = True
    await table.have_played(await table.board.get_attribute("data-socket"), QUICK_LINE[-1:], bot)
    wire.strand_open_sockets()  # The news may still be on its way to this one.
    wire.is_dead = False
    await table.page.evaluate("dispatchEvent(new Event('online'))")
    await table.is_won()
    assert await table.page.locator("[data-celebrating], .wreath").count() == 0


async def test_sound_is_off_and_the_buzz_on_until_switched_and_a_run_of_pairs_rises(new_table):
    table = await new_table(has_touch=True, is_mobile=True)
    page = table.page
    await table.run_first(SPY)
    await table.deal(QUICK)
    await table.play(["p27"])
    assert await page.evaluate("[notes.length, buzzes.length]") == [0, 1]
    await table.under_more("settings")
    await page.get_by_label("Vibration").uncheck()
    await page.keyboard.press("Escape")
    await table.action("more").press("Enter")
    await page.get_by_label("Lyd").check()
    await page.wait_for_function("() => window.rustled")
    await page.keyboard.press("Escape")
    await table.play(["p21+p22", "p23+p24", "draw", "p25+p26"])
    first, second, after_a_draw = (await page.evaluate("notes"))[::2]
    assert after_a_draw == first < second
    assert await page.evaluate("buzzes.length") == 1

    for name in ("stock", "remove", "undo", "redo", "wrong", "deal", "win"):
        heard = await page.evaluate(RENDER, [name, 0])
        assert 0.03 < heard["peak"] < 0.7, name
        assert 0.03 < heard["seconds"] < (2.4 if name == "win" else 0.5), name
    run = [(await page.evaluate(RENDER, ["remove", pairs]))["hertz"] for pairs in range(6)]
    assert all(lower < higher for lower, higher in pairwise(run))


@pytest.mark.advances_clock
async def test_one_tap_pairs_a_card_with_its_only_partner_unless_the_game_is_ranked(table, bot):
    page = table.page
    await table.deal(TWO_EIGHTS)
    await table.under_more("settings")
    async with page.expect_response("**/settings/"):
        await page.locator("[name=one_tap]").check()
    await page.evaluate(HAS_ONE_TAP)
    await page.keyboard.press("Escape")
    await table.clicking("p21")
    await expect(table.slot("p21")).to_have_attribute("aria-pressed", "true")
    await page.keyboard.press("Escape")
    await table.typing("p22")
    await table.has_moves(1)

    await table.deal(QUICK)
    await page.evaluate(HAS_ONE_TAP)
    await table.play(["p21+p22", "p25+p26"], by=table.dragging)
    await table.play(["p27"])
    x, y = await table.centre("p24")
    await table.centre("p23")
    await table.freeze()
    await table.clicking("p23")
    await table.has_moves(4)
    await page.mouse.click(x - 20, y - 20)  # By habit, and on the card that lay beneath.
    await page.clock.run_for(1200)
    await page.clock.resume()
    await table.play(["draw"])
    assert "p17" in await table.cards()
    await page.mouse.click(x - 20, y - 20)
    await table.has_moves(6)

    await table.have_begun_daily([], bot)
    await table.open("/daily/")
    await page.evaluate(HAS_ONE_TAP)
    await table.clicking("p21")
    await expect(table.slot("p21")).to_have_attribute("aria-pressed", "true")
