"""Pressing Start on the daily, which loads no page."""

import pytest
from playwright.async_api import expect

from leaderboard.dailies import days
from leaderboard.models import Attempt
from players.models import Player
from storage.threads import in_thread
from tests.support.visitors import deal_daily


@pytest.fixture(autouse=True)
async def dealt_daily(site):
    await in_thread(deal_daily, days.today())


async def test_the_board_needs_no_page_script_or_picture_and_its_forms_work(new_table):
    table = await new_table(cached=False)
    await table.page.goto(f"/daily/{days.today()}/?stale=1", wait_until="networkidle")
    await expect(table.board).to_have_count(0)
    requests = []
    table.page.on("request", lambda request: requests.append(request.url))
    await table.action("start").click()
    await table.connected()
    await table.page.evaluate("new Promise(requestAnimationFrame)")
    assert [url for url in requests if "/icon" not in url] == []
    assert table.page.url.endswith("/daily/")
    await table.page.keyboard.press("v")
    await table.has_moves(1)
    await table.under_more("settings")
    async with table.page.expect_response("**/settings/"):
        await table.page.locator("[name=theme][value=dark]").check()
    assert (await in_thread(Player.objects.get)).preferences["theme"] == "dark"
    await table.page.keyboard.press("Escape")
    await table.action("new").click()
    async with table.page.expect_navigation() as dealt:
        await table.page.locator("#leaving [form=new-game]").click()
    assert (await dealt.value).ok
    await expect(table.page.locator(".way-back")).to_have_attribute("href", "/daily/")


async def test_back_leads_to_the_game_and_not_to_the_stored_start_screen(table):
    """In the browser with no back-forward cache, which would keep the game's page alive."""
    await table.start_daily()
    await table.page.goto("/privacy/")
    await table.page.go_back(wait_until="commit")
    await table.connected()


async def test_yesterdays_start_screen_starts_no_clock(table):
    await table.page.goto("/daily/")
    await table.page.evaluate("""() => {
        const board = document.getElementById("daily-table").content.getElementById("board");
        board.dataset.socket = "/ws/start/daily/?day=2020-01-01";
        document.getElementById("start-daily").action = "/daily/2020-01-01/start/";
    }""")
    await table.action("start").click()
    await expect(table.page.get_by_text("En ny dag")).to_be_visible()
    assert not await in_thread(Attempt.objects.exists)


@pytest.mark.parametrize("is_put_away", [True, False])
@pytest.mark.slow
@pytest.mark.advances_clock
async def test_a_start_that_waits_for_the_network_is_called_off(table, is_put_away):
    await table.page.goto("/daily/")
    await table.page.context.set_offline(True)
    await table.action("start").click()
    await table.page.clock.run_for(3000)
    await expect(table.page.get_by_text("Venter på kortene")).to_be_visible()
    if is_put_away:
        await table.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    else:
        await table.page.clock.fast_forward(45_000)
    await expect(table.page.get_by_text("Kortene kom ikke frem")).to_be_visible()
    await expect(table.action("start")).to_be_focused()
    await expect(table.board).to_have_count(0)
    await table.page.context.set_offline(False)
    await expect(table.page.locator("live-region")).to_have_attribute("data-live", "true")
    assert not await in_thread(Attempt.objects.exists)
    await table.action("start").click()
    await table.connected()
    table.forgive("WebSocket connection")
    table.forgive("ERR_INTERNET_DISCONNECTED")


@pytest.mark.advances_clock
async def test_the_start_screen_is_loaded_again_at_midnight(table):
    await table.page.goto("/daily/")
    await table.page.clock.fast_forward(days.ms_until_next() + 10_000)
    await table.page.wait_for_url("**/daily/?stale=1")
    await expect(table.action("start")).to_be_visible()
    assert not await in_thread(Attempt.objects.exists)
