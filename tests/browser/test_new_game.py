"""Leaving one game for another."""

import asyncio
from urllib.parse import urlsplit

from playwright.async_api import expect

from leaderboard.dailies import days
from storage.threads import in_thread
from tests.support.markup import invitation_in
from tests.support.visitors import deal_daily


async def test_new_game_says_so_when_the_line_has_just_been_cut(table):
    page = table.page
    await table.open("/")
    game = await table.board.get_attribute("data-socket")
    await page.route("**/play/new/", lambda route: route.abort(), times=1)
    await page.locator('#new-game [data-opens="ways"]').press("Enter")
    await page.locator("#new-way .button").click()
    await expect(table.refusal).to_contain_text("kom ikke igennem")
    await expect(page.locator("dialog[open]")).to_have_count(0)
    await table.action("new").press("Enter")
    await expect(table.board).not_to_have_attribute("data-socket", game)
    await table.connected()

    await page.context.set_offline(True)
    await table.action("new").click()
    await expect(table.refusal).to_contain_text("kom ikke igennem")
    await page.close()
    for expected in ("ERR_", "htmx:", "WebSocket connection"):
        table.forgive(expected)


async def test_so_it_does_away_from_the_front_page(table):
    page = table.page
    for path, form, leads_to in (
        ("/journey/1/", "**/again/", "/journey/1/"),
        ("/learn/", "**/play/new/", "/"),
    ):
        await table.open(path)
        await page.route(form, lambda route: route.abort(), times=1)
        await table.action("new").press("Enter")
        await expect(table.refusal).to_contain_text("kom ikke igennem")
        async with page.expect_navigation():
            await table.action("new").press("Enter")
        await table.connected()
        assert urlsplit(page.url).path == leads_to
    for expected in ("ERR_", "htmx:"):
        table.forgive(expected)


async def test_every_way_from_a_running_daily_to_another_game_asks_first(new_table, bot):
    table = await new_table(locale="en")
    page, question = table.page, table.page.get_by_role("dialog")
    club = await asyncio.to_thread(bot.post, "/clubs/", name="Kontoret", nickname="Chefen")
    await table.post(invitation_in(club.text), nickname="Bo")
    room = await asyncio.to_thread(bot.post, f"{club.url.path}race/")
    await in_thread(deal_daily, days.today())
    await table.start_daily()
    call = page.get_by_role("link", name="Join race")
    for link in (page.locator(".brand"), call):
        await link.click()
        await expect(question).to_contain_text("The clock runs on")
        await question.get_by_role("button", name="Play on").press("Enter")
    await call.click()
    await table.follow(question.get_by_role("button", name="Yes, leave it"))
    assert page.url == room.url

    await table.open("/daily/")
    await table.action("new").click()
    await question.get_by_role("button", name="Start a new game").press("Enter")
    await expect(page.locator(".way-back")).to_be_visible()
