import asyncio

import pytest
from playwright.async_api import expect

from leaderboard.dailies import days
from storage.threads import in_thread
from tests.browser.layout.survey import LONG_NAME
from tests.support.deals import ORDINARY, ORDINARY_LINE, QUICK, QUICK_LINE
from tests.support.results import backdate, store_results
from tests.support.visitors import deal_daily

pytestmark = pytest.mark.slow


async def test_a_daily_its_analysis_and_a_challenge_fit(survey, new_bot):
    table, page = survey.table, survey.page
    await in_thread(deal_daily, days.today(), ORDINARY)
    await in_thread(store_results, days.today(), [(9000 * n, 70) for n in range(1, 15)])
    await table.start_daily()
    await in_thread(backdate, 60)
    await table.have_played(
        await table.board.get_attribute("data-socket"), ORDINARY_LINE, new_bot()
    )
    await table.has_trophy_news()
    await survey.look("won", axe=True)
    await table.follow(page.locator('.result [href$="/review/"]'))
    await expect(page.locator("#to-analysis b")).to_have_count(3)
    await survey.look(axe=True)

    friend = new_bot()
    await asyncio.to_thread(friend.sign_up, LONG_NAME)
    board = await asyncio.to_thread(lambda: friend.deal(QUICK).play(*QUICK_LINE))
    await page.goto(board.path.replace("/ws/game/", "/challenge/"))
    await table.follow(table.action("start"))
    await table.connected()
    await survey.look("challenged")
    await table.have_played(await table.board.get_attribute("data-socket"), QUICK_LINE, new_bot())
    await expect(page.locator("[data-verdict]")).to_be_visible()
    await survey.look("compared", axe=True)


async def test_a_provisional_result_and_a_game_that_did_not_count_fit(survey, new_bot):
    table, page = survey.table, survey.page
    await table.have_begun_daily(QUICK_LINE, new_bot(), seconds_ago=6)
    await table.open("/daily/")
    await expect(table.action("earn")).to_be_visible()
    await survey.look("provisional", axe=True)
    await table.open(await table.have_dealt(QUICK, QUICK_LINE, new_bot()))
    await expect(page.locator("[data-counted=unusual]")).to_be_visible()
    await survey.look("not counted", axe=True)
