from functools import partial

import pytest
from playwright.async_api import expect

from leaderboard.dailies import days
from leaderboard.models import Grant
from players.models import Player
from profiles import lifecycle
from storage.threads import in_thread
from tests.browser.fit import faults_of
from tests.support.deals import QUICK_LINE
from tests.support.results import store_results, win_earlier_days, win_in

PHONE = (390, 664)
# A number counts as a word, and so does a line that is only partly in the window.
WORDS_IN_SIGHT = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), words = [];
    for (let text; (text = texts.nextNode()); ) {
        const parent = text.parentElement;
        if (!parent.checkVisibility() || parent.closest(".spoken")) continue;
        for (const { 0: word, index } of text.data.matchAll(/\\S*[\\p{L}\\p{N}]\\S*/gu)) {
            const range = new Range();
            range.setStart(text, index);
            range.setEnd(text, index + word.length);
            const { top, width } = range.getBoundingClientRect();
            if (width && top < innerHeight) words.push(word);
        }
    }
    return words;
}"""


async def is_calm(table):
    await table.has_trophy_news()
    words = await table.page.evaluate(WORDS_IN_SIGHT)
    assert len(words) <= 50, words
    for each in ("[data-medal]", "[data-streak]", "[data-action=share]", "[data-action=new]"):
        await expect(table.page.locator(each)).to_be_in_viewport(ratio=1)
    await expect(table.page.locator(".days-in-a-row")).to_be_visible()
    await expect(table.action("undo")).to_be_hidden()
    assert await faults_of(table.page, [PHONE]) == []


@pytest.mark.parametrize("locale", ["da-DK", pytest.param("en", marks=pytest.mark.slow)])
async def test_the_dailys_result_is_calm_on_a_phone_and_has_the_club_or_the_rivals(
    new_table, new_bot, locale
):
    table = await new_table(PHONE, locale=locale)
    page = table.page
    first, *_ = await in_thread(
        store_results, days.today(), [(9000, 60), (10_000, 60), (95_000, 66)]
    )
    await table.have_begun_daily(QUICK_LINE[:-1], new_bot(), seconds_ago=32)
    await table.open("/daily/")
    await table.play(QUICK_LINE[-1:])
    await expect(page.locator("[data-rank]")).to_have_count(3)
    await is_calm(table)
    await expect(page.locator("[data-has-beaten=true] [data-days='1']")).to_be_in_viewport(ratio=1)

    await expect(page.locator("#rivals .rank")).to_have_text(["2", "3", "4"])
    await in_thread(lifecycle.change, first.player, is_unlisted=True)
    await in_thread(win_in, new_bot(), 300)
    await expect(page.locator("#rivals .rank span")).to_have_text(["1", "2", "3"])
    await expect(page.locator("#rivals [data-me]")).to_have_attribute("data-rank", "2")

    await page.goto("/robots.txt")
    _, invitation = await table.have_club("Familien Ås", "Mormor")
    await page.context.clear_cookies()
    await table.post(invitation, nickname="Lille Bo")
    await table.have_begun_daily(QUICK_LINE[:-1], new_bot(), seconds_ago=62)
    await table.open("/daily/")
    await table.play(QUICK_LINE[-1:])
    await expect(page.locator("#club-today tr")).to_contain_text(["Mormor", "1:"])
    await expect(page.locator("#own-rank")).to_have_text("3")
    await is_calm(table)


@pytest.mark.slow
@pytest.mark.parametrize("locale", ["da-DK", "en"])
async def test_an_offer_is_in_sight_on_a_calm_result(new_table, bot, locale):
    table = await new_table(PHONE, locale=locale, has_touch=True)
    page, offer = table.page, table.page.locator("[data-offer]")
    await in_thread(store_results, days.today(), [(10_000, 60), (95_000, 66)])
    await table.have_begun_daily(QUICK_LINE, bot, seconds_ago=62)
    await in_thread(win_earlier_days, 2)
    for name, address in (("save", "/me/devices/"), ("home-screen", "/me/home-screen/")):
        await table.open("/daily/")
        await expect(offer).to_have_attribute("data-offer", name)
        await expect(offer).to_be_in_viewport(ratio=1)
        await is_calm(table)
        await offer.click()
        await page.wait_for_url(f"**{address}")
        earlier = {"offers": {name: "2026-01-01"}, "joined_at": "2026-01-01T12:00Z"}
        await in_thread(partial(Player.objects.update, **earlier))
        await in_thread(partial(Grant.objects.update, is_announced=False))
