from playwright.async_api import expect

from tests.support.deals import WINNABLE
from tests.support.layouts import written


async def test_typed_cards_outlast_a_change_of_language_and_are_pictured_solved_and_played(table):
    deal = WINNABLE[3]["deal"]  # No other test has had it solved, so the page has to wait.
    page, text, cards = table.page, written(deal, bottom_first=True), deal.split()
    await page.goto("/solve/")
    await page.route("**/solve/", lambda route: route.abort(), times=1)
    await page.locator("#deal").fill(text)
    await expect(page.get_by_role("alert")).to_contain_text("Ingen forbindelse")
    for expected in ("ERR_FAILED", "htmx:"):
        table.forgive(expected)
    await page.get_by_label("Klassiske regler").check()
    await table.follow(page.locator(".masthead button[name=language]:visible"))
    await expect(page.locator("html")).to_have_attribute("lang", "en")
    await expect(page.locator("#deal")).to_have_value(text)
    await expect(page.locator("[data-row='1'] [data-read]")).to_have_attribute(
        "data-read", cards[0]
    )
    await expect(page.get_by_label("Classic rules")).to_be_checked()
    await page.get_by_label("Danish rules").check()
    await page.locator("button[name=solve]").click()
    await expect(page.locator("h1")).to_have_text("The shortest win: 52 moves")
    await page.wait_for_load_state()
    await table.follow(page.locator("[data-action=play]"))
    await expect(page.locator("[data-slot=p27] [data-card]")).to_have_attribute(
        "data-card", cards[27]
    )
