import asyncio
import re

import pytest
from playwright.async_api import expect

from game.models import Game, Solution
from leaderboard.dailies import days
from tests.support.deals import ORDINARY, ORDINARY_LINE, QUICK, QUICK_LINE, greedy_line
from tests.support.visitors import deal_daily


@pytest.mark.slow
async def test_a_lost_game_is_reviewed_and_played_on(new_table, bot):
    table = await new_table((320, 568))
    page, review = table.page, table.page.locator("#review")
    await table.deal_and_reach(ORDINARY, greedy_line(ORDINARY), bot)
    await table.give_up()
    await table.follow(page.get_by_role("link", name="Hvor gik det galt?"))
    await expect(page.locator("[data-par]")).to_contain_text("64")
    await expect(review).to_have_attribute("data-grade", "mistake")
    await expect(page.locator("[data-chance]")).to_have_count(2)
    await expect(page.locator("[data-wrong]").first).to_be_visible()
    mistake = int(await review.get_attribute("data-step"))

    await page.get_by_role("button", name="Næste").click()
    await expect(review).to_have_attribute("data-can-win", "false")
    await expect(page.get_by_role("button", name="Næste")).to_be_focused()
    await page.get_by_role("slider").fill(str(mistake - 3))
    await expect(review).to_have_attribute("data-step", str(mistake - 3))
    await page.get_by_role("button", name="Afspil").click()
    await expect(review).to_have_attribute("data-step", str(mistake))
    await expect(page.get_by_role("button", name="Afspil")).to_be_visible()  # It waits there.

    await table.follow(page.get_by_role("button", name="Spil videre herfra"))
    await table.connected()
    await table.action("hint").click()
    await expect(table.board.locator("[data-slot][data-hint]").first).to_be_visible()


@pytest.mark.slow
async def test_an_analysis_fills_in_when_the_coach_is_ready(table, bot):
    page = table.page
    await asyncio.to_thread(deal_daily, days.today(), ORDINARY)
    await table.start_daily()
    game = await Game.objects.aget()
    await table.have_played(game.socket_path, ORDINARY_LINE, bot)
    await table.follow(page.get_by_role("link", name="Analyse"))
    await expect(page.locator("[data-skill]")).to_be_visible()
    await expect(page.locator("#to-analysis")).to_have_text(re.compile(r"Par 64\s+Dygtighed \d"))
    await expect(page.locator("#review")).to_have_attribute("data-grade", "mistake")


@pytest.mark.slow
async def test_my_page_works_out_the_skill_only_when_it_is_looked_at(table, bot):
    page, asked = table.page, []
    await table.have_dealt(ORDINARY, ORDINARY_LINE, bot)
    page.on("request", lambda request: asked.append(request.url.endswith("/me/skill/")))
    await page.goto("/me/")
    await expect(page.locator("live-region")).to_have_attribute("data-live", "true")
    await page.locator("#open-figures").hover()
    assert not any(asked)
    await page.locator("#open-figures").click()
    await page.evaluate("document.getElementById('more-figures').scrollIntoView()")
    await expect(page.locator("[data-skill-trend]")).to_be_visible()
    await expect(page.locator("#more-figures [hx-get]")).to_have_count(0)


@pytest.mark.goes_back
async def test_a_win_on_the_front_page_survives_back_and_a_reload(new_table, bot):
    table = await new_table(locale="en")
    page = table.page
    await table.have_dealt(QUICK, QUICK_LINE[:-1], bot)
    await table.open("/")
    await table.play(QUICK_LINE[-1:])
    await table.follow(page.get_by_role("link", name="Analysis"))
    await expect(page.locator("#review")).to_be_visible()
    await page.go_back(wait_until="commit")
    await page.wait_for_function("() => window.board?.dataset.status === 'won'")
    await page.reload()
    await table.is_won()


async def test_eight_taps_on_a_slow_line_are_eight_steps(table, bot):
    page = table.page
    await page.goto(f"{await table.have_dealt(QUICK, QUICK_LINE, bot)}review/?step=2")
    line_is_free = asyncio.Event()

    async def hold_back(route):
        await line_is_free.wait()
        await route.continue_()

    await page.route("**/review/?*", hold_back)
    for button, step in ("#step-on", "10"), ("#step-back", "2"):
        line_is_free.clear()
        # In one call, since the coach's grades may replace the button at any moment.
        box = await page.evaluate(f"document.querySelector('{button}').getBoundingClientRect()")
        for _ in range(7):
            await page.mouse.click(box["x"] + 9, box["y"] + 9)
        await page.mouse.down()  # The first answer comes in the middle of the last tap.
        async with page.expect_request_finished():
            line_is_free.set()
        await page.mouse.up()
        await expect(page.locator("#review")).to_have_attribute("data-step", step)

    await page.unroute("**/review/?*")
    await page.locator("#step-on").dispatch_event("click")
    await expect(page).to_have_url(re.compile(r"\?step=3$"))
    await table.follow(page.get_by_role("button", name="English"))
    await expect(page.locator('[lang="en"] #review')).to_have_attribute("data-step", "3")


@pytest.mark.slow
async def test_a_friend_takes_up_a_challenge(new_table, new_bot):
    host, friend = await new_table(), await new_table(locale="en")
    await host.run_first("delete Navigator.prototype.clipboard; delete Navigator.prototype.share")
    await host.deal_and_reach(QUICK, QUICK_LINE, new_bot())
    await host.follow(host.page.locator("#panel").get_by_role("link", name="Udfordr en ven"))
    await host.page.get_by_role("button", name="Del linket").click()
    await expect(host.page.get_by_role("status")).to_have_text(re.compile("^Teksten er markeret"))
    await friend.page.goto(await host.page.evaluate("String(getSelection())"))
    await friend.action("start").click()
    await friend.connected()
    await friend.have_played(await friend.board.get_attribute("data-socket"), QUICK_LINE, new_bot())
    await expect(friend.page.locator("#panel [data-rank]")).to_have_count(2)


@pytest.mark.slow
async def test_a_solution_arrives_although_its_page_is_slow_to_reload(table):
    page, reloads = table.page, []
    await page.goto("/solve/")
    await page.get_by_label("De 52 kort").fill(QUICK)
    await page.get_by_role("button", name="Løs den").click()
    await expect(page.locator("#review")).to_be_visible()
    await page.wait_for_load_state()
    await Solution.objects.all().adelete()

    async def answer_late(route):
        reloads.append(route)
        if len(reloads) > 1:  # The first is the test's own, which finds no solution yet.
            await asyncio.sleep(3)  # Time enough for a second reload to begin.
        await route.continue_()

    await page.route("**/solution/", answer_late)
    await page.reload()
    await expect(page.locator("#review")).to_be_visible()
    assert len(reloads) == 2
