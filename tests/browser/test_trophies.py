import asyncio

import pytest
from playwright.async_api import expect

from storage.threads import in_thread
from tests.browser.axe import audit
from tests.browser.fit import faults_of
from tests.browser.test_races import finish
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.races import store_race
from tests.support.trophies import NEWS
from tests.support.waiting import eventually

PLACES = """() => [...document.querySelectorAll(":is(.outcome, .lounge) :is(button, .button)")]
    .map((button) => button.getBoundingClientRect().toJSON())"""
# Just as the news is due for the first time.
SCROLL_AWAY = """document.addEventListener("htmx:configRequest", ({ target: slot }) => {
    if (!slot.matches(".trophy-news:not([data-was-due])")) return;
    scrollTo(0, 0);
    slot.dataset.wasDue = "";
})"""


def line_on(table):
    return table.page.locator("[data-trophy-news]")


async def win_the_daily(table, bot):
    await table.have_begun_daily(QUICK_LINE[:-1], bot)
    await table.open("/daily/")
    await table.play(QUICK_LINE[-1:])


async def test_a_first_win_gets_a_still_and_news_that_moves_nothing_and_leads_to_the_shelf(
    new_table, bot
):
    phone, asked = await new_table((320, 568)), []
    await phone.page.route(f"**{NEWS}", lambda route: asked.append(route))
    await phone.deal_and_reach(QUICK, QUICK_LINE, bot)
    assert await phone.board.get_attribute("data-celebrating") is None  # It asks for less motion.
    await expect(phone.page.locator(".wreath .card")).to_have_count(4)
    assert await phone.page.evaluate("document.getAnimations().length") == 0
    await asyncio.to_thread(eventually, lambda: asked)
    before, focused = await phone.page.evaluate(PLACES), phone.page.locator(".outcome:focus")
    await asked[0].continue_()
    await expect(line_on(phone)).to_have_text("Nyt trofæ Den gik op")
    assert (await phone.page.evaluate(PLACES), await focused.count()) == (before, 1)
    assert await faults_of(phone.page, [(320, 568)]) == []
    await line_on(phone).click()
    await expect(phone.page.locator('[data-trophy="first-win"][data-earned]')).to_be_in_viewport()


@pytest.mark.slow
async def test_the_news_waits_while_its_line_is_scrolled_away(new_table, bot):
    phone, asked = await new_table((568, 320)), []
    phone.page.on("request", lambda request: NEWS in request.url and asked.append(request))
    await phone.run_first(SCROLL_AWAY)
    await phone.have_begun_daily(QUICK_LINE, bot)
    await phone.open("/daily/")
    await phone.page.locator(".result .links").evaluate("(links) => links.scrollIntoView()")
    await phone.page.locator(".trophy-news[data-was-due]").wait_for(state="attached")
    await phone.page.evaluate("fetch('/robots.txt')")  # An earlier request has been seen by now.
    assert asked == []
    await phone.page.locator(".result .links").evaluate("(links) => links.scrollIntoView()")
    await expect(line_on(phone)).to_be_in_viewport()


@pytest.mark.slow
@pytest.mark.parametrize("can_move_nodes", [True, False])
async def test_the_news_outlasts_a_redraw_but_not_a_reload(new_table, bot, can_move_nodes):
    table, asked = await new_table(locale="en"), []
    table.page.on("request", lambda request: NEWS in request.url and asked.append(request))
    if not can_move_nodes:  # As in Safari, where htmx preserves an element in another way.
        await table.run_first("delete Element.prototype.moveBefore")
    await win_the_daily(table, bot)
    await expect(line_on(table)).to_contain_text("New trophies")
    await audit(table)
    assert await faults_of(table.page) == []

    await table.page.locator(".outcome").evaluate("(sheet) => { sheet.dataset.old = '' }")
    await table.page.evaluate("dispatchEvent(new Event('online'))")  # A new socket draws it all.
    await expect(table.page.locator(".outcome:not([data-old])")).to_contain_text("New trophies")
    assert asked == []

    async with table.page.expect_response(lambda response: NEWS in response.url) as answer:
        await table.page.reload()
    assert ((await answer.value).status, await line_on(table).count()) == (204, 0)


@pytest.mark.slow
async def test_a_race_announces_its_trophies_in_the_room(new_table, bot):
    winner, loser = await new_table((320, 568)), await new_table()
    await winner.page.goto((await winner.post("/race/")).url)
    await expect(winner.page.locator("[data-member]")).to_have_count(1)
    await loser.page.goto(winner.page.url)
    await expect(winner.page.locator("[data-member]")).to_have_count(2)
    await in_thread(store_race)
    for table in (winner, loser):
        await table.has("status", "playing")
        await table.connected()
    await loser.give_up()
    await finish(winner, QUICK_LINE, bot)
    await winner.page.locator("#result-link").wait_for()
    await winner.page.locator(".lounge .trophy-news").evaluate(
        "(slot) => slot.scrollIntoView({ block: 'center' })"
    )
    await expect(line_on(winner)).to_contain_text("Nye trofæer")
    await audit(winner)

    await winner.page.locator("#result-link").evaluate("(link) => { link.dataset.old = '' }")
    await loser.page.goto("/robots.txt")
    await loser.post("/privacy/delete/")
    await expect(winner.page.locator("#result-link:not([data-old])")).to_be_visible()
    await expect(line_on(winner)).to_contain_text("Nye trofæer")
    assert await faults_of(winner.page) == []


@pytest.mark.slow
@pytest.mark.parametrize(("locale", "scheme"), [("da-DK", "light"), ("en", "dark")])
async def test_the_shelf_fits_and_is_accessible(new_table, bot, locale, scheme):
    table = await new_table(locale=locale, color_scheme=scheme)
    await table.have_begun_daily(QUICK_LINE, bot)
    await table.page.goto("/me/")
    await table.page.locator("#trophies summary").click()
    await expect(table.page.locator("[data-trophy]:visible")).to_have_count(25)
    await audit(table)
    assert await faults_of(table.page) == []
