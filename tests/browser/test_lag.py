"""The page's side of the credit for lag."""

import asyncio

import pytest
from playwright.async_api import expect

from game.models import Game
from leaderboard.dailies import days
from storage.threads import in_thread
from tests.browser.wire import Wire
from tests.support.deals import ORDINARY, QUICK_LINE
from tests.support.visitors import deal_daily

THINK_S = 0.25
RECORD_CLOCK = """() => {
    const face = document.querySelector("[data-clock]");
    window.times = [];
    new MutationObserver(() => times.push(face.textContent)).observe(face, { childList: true });
}"""


def claims(wire):
    return [each.get("waited", 0) for each in wire.inputs.values()]


@pytest.mark.slow
async def test_a_slow_line_is_marked_given_back_and_never_sets_the_clock_back(table):
    await in_thread(deal_daily, days.today())
    await Wire(one_way_s=0.125).attach(table)
    await table.start_daily()
    await table.page.evaluate(RECORD_CLOCK)
    await table.page.get_by_label("Langsomt net").click()
    await expect(table.refusal).to_contain_text("Du får den tid tilbage")
    for move in QUICK_LINE:
        await asyncio.sleep(THINK_S)
        await table.play([move])
        await expect(table.refusal).to_be_empty()
    await table.is_won()
    game = await in_thread(Game.objects.get)
    assert 2000 < game.credit_ms <= 16 * 300
    times = await table.page.evaluate("times")
    assert times == sorted(times)
    assert times[-1] == f"{game.ms // 60_000}:{game.ms // 1000 % 60:02}"
    await expect(table.page.locator("[data-me]")).to_have_attribute("data-ms", str(game.ms))


async def test_the_page_claims_only_a_real_wait_for_a_new_card(table, bot):
    wire = await Wire(one_way_s=0.05).attach(table)
    await table.open(await table.have_dealt(ORDINARY, [], bot))
    for moves, key in enumerate("duddd", start=1):
        await table.page.keyboard.press(key)
        await table.has_moves(moves)
        await asyncio.sleep(THINK_S)
    wire.hold_answers()
    await table.clicking("stock", "stock")
    await wire.until(lambda: len(wire.inputs) == 7)
    # Before these: nothing, a new card, an undo, a known card, two new ones, and no answer.
    assert [ms >= 100 for ms in claims(wire)] == [False, True, False, False, True, True, False]


@pytest.mark.advances_clock
async def test_an_idle_page_notices_an_outage_keeps_trying_and_claims_none_of_it(table, bot):
    wire = await Wire().attach(table)
    await table.have_begun_daily([], bot)
    await table.open("/daily/")
    wire.is_dead = True
    await table.page.clock.run_for(6000)  # A heartbeat, and the wait for its answer.
    await expect(table.page.locator(".offline")).to_contain_text("Uret går videre")
    await table.clicking("stock")
    wire.is_dead = False
    await table.page.clock.run_for(3500)
    await table.has_moves(1)
    await table.page.clock.run_for(500)
    await table.play(["draw"])
    assert claims(wire) == [0, 0]
