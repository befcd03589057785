import asyncio
from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from storage.threads import in_thread
from tests.browser.fit import LARGE_TEXT_SIZE, box_of, large_text
from tests.browser.layout.survey import LONG_NAME
from tests.support.deals import QUICK_LINE
from tests.support.races import begin_without_countdown, enter, summoned
from tests.support.tournaments import seat_a_crowd

pytestmark = pytest.mark.slow

CONTROLS = "race-room :is(a, button, input, summary):not([data-slot]):visible"
SCROLLING_BOXES = """() => [...document.querySelectorAll("main *")]
    .filter((box) => getComputedStyle(box).overflow.includes("auto"))
    .filter((box) => box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth)
    .map((box) => box.className)"""


async def look_at_board(survey):
    page = survey.page
    await survey.look("racing")
    async with survey.at(LARGE_TEXT_SIZE):
        assert 3 <= await page.locator(CONTROLS).count() <= 5
        usual = await box_of(page, "#board [data-slot=p21]")
        async with large_text(survey.table):
            await expect(page.locator("html")).to_have_css("font-size", "32px")
            assert (await box_of(page, "#board [data-slot=p21]"))["width"] >= 0.9 * usual["width"]


async def look_at_result(survey, state):
    await survey.look(state)
    async with survey.at((320, 568)):
        assert await survey.page.evaluate(SCROLLING_BOXES) == []
    await expect(survey.table.action("undo")).to_be_hidden()


async def test_every_stage_of_a_race_fits(survey, new_bot):
    table, page = survey.table, survey.page
    await table.make_room("create-race")
    await expect(page.locator("[data-member]")).to_have_count(1)
    rival = await asyncio.to_thread(new_bot)
    address = urlsplit(page.url).path
    await asyncio.to_thread(rival.post, f"{address}act/", do="join", nickname=LONG_NAME)
    room = await asyncio.to_thread(enter, rival, address)
    await expect(page.locator("[data-member]")).to_have_count(2)
    await survey.look("lounge")
    await asyncio.to_thread(begin_without_countdown, rival)
    await table.connected()
    await asyncio.to_thread(lambda: summoned(rival, room).play(*QUICK_LINE))
    await expect(page.locator('[data-rival][data-left="0"]')).to_be_visible()
    await look_at_board(survey)
    await survey.choose("[name=card_count]")
    await survey.look("with the card count")
    await survey.look_for_sections()
    await survey.give_up()
    await expect(page.locator(".podium")).to_be_visible()
    await look_at_result(survey, "over")
    replay = await page.locator("[data-rank] a").first.get_attribute("href")
    await survey.visit(replay, f"{replay}../")


async def test_every_stage_of_a_tournament_fits(survey):
    table, page = survey.table, survey.page
    await table.make_room("create-tournament")
    await expect(table.action("start")).to_be_visible()
    address = page.url.removesuffix("screen/")
    await in_thread(seat_a_crowd, 7)
    await page.goto(f"{address}host/")
    await survey.audit()
    await survey.press("#computer-choice summary", ".person > summary")
    await survey.press("[id^=ask-to-hide]", "[id^=ask-to-remove]", "[id^=ask-to-appoint]")
    await survey.look()
    await survey.visit(f"{address}cancel/")
    await page.goto(address)
    await expect(page.locator("[data-member]")).to_be_visible()
    await survey.look("gathering")
    await survey.press("[data-action=start]")
    await table.has("status", "playing")
    await table.connected()
    await look_at_board(survey)
    await survey.give_up()
    await survey.press("#ask-to-end")
    await look_at_result(survey, "waiting")
    await survey.visit(f"{address}leave/")
    await page.goto(f"{address}host/")
    await survey.press("#ask-to-end", "#ask-to-finish")
    await survey.look("in a round", axe=True)
    await table.follow(table.action("finish"))
    await survey.press("#ask-to-end")
    await table.follow(table.action("end-round"))
    await page.goto(address)
    await expect(page.locator("#result-link")).to_be_visible()
    await look_at_result(survey, "over")
    await survey.visit(await page.locator("#result-link").get_attribute("href"), "/race/")


async def test_computers_and_ratings_fit(survey):
    table, page = survey.table, survey.page
    await table.make_room("create-race")
    await survey.press(".add-computer summary", "[value=add-4]")
    await expect(page.locator("[data-computer]")).to_have_count(1)
    await survey.press("[value=add-6]")
    await expect(page.locator("[data-computer]")).to_have_count(2)
    await survey.look("with computers")
    await table.make_room("quick-race")
    async with page.expect_navigation():
        await survey.press("[data-action=person]")
    await expect(table.action("person")).to_have_count(0)
    await survey.look("waiting")
    await table.action("computer").click()
    await table.has("status", "playing")
    await table.connected()
    await survey.look("racing")
    await survey.give_up()
    await expect(page.locator("[data-rating-change]")).to_be_visible()
    await survey.look("rated")
    await survey.visit("/me/", "/leaderboard/rating/")
