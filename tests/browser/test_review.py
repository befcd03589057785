import re

from playwright.async_api import expect

from tests.support.deals import ORDINARY, QUICK, QUICK_LINE, greedy_line


async def test_a_lost_game_is_reviewed_and_played_on(new_table, bot):
    table = await new_table((320, 568))
    page, review = table.page, table.page.locator("#review")
    await table.deal_and_reach(ORDINARY, greedy_line(ORDINARY), bot)
    await table.give_up()
    await expect(page.locator("[data-par]")).to_contain_text("64")
    await page.get_by_role("link", name="Hvor gik det galt?").click()
    await expect(page.locator("#caption")).to_contain_text("ingen makker")
    mistake = int(await review.get_attribute("data-step"))

    await page.get_by_role("button", name="Næste").click()
    await expect(review).to_have_attribute("data-can-win", "false")
    await expect(page.get_by_role("button", name="Næste")).to_be_focused()
    await page.get_by_role("slider").fill(str(mistake - 3))
    await expect(review).to_have_attribute("data-step", str(mistake - 3))
    await page.get_by_role("button", name="Afspil").click()
    await expect(review).to_have_attribute("data-step", str(mistake))
    await expect(page.get_by_role("button", name="Afspil")).to_be_visible()  # It waits there.

    await page.get_by_role("button", name="Spil videre herfra").click()
    await table.connected()
    await table.action("hint").click()
    await expect(table.board.locator("[data-slot][data-hint]").first).to_be_visible()


async def test_a_friend_takes_up_a_challenge(new_table):
    host, friend = await new_table(), await new_table(locale="en")
    await host.page.add_init_script(
        "delete Navigator.prototype.clipboard; delete Navigator.prototype.share"
    )
    await host.deal(QUICK)
    await host.play(QUICK_LINE)
    await host.page.locator("#panel").get_by_role("link", name="Udfordr en ven").click()
    await host.page.get_by_role("button", name="Del linket").click()
    await expect(host.page.get_by_role("status")).to_have_text(re.compile("^Teksten er markeret"))
    await friend.page.goto(await host.page.evaluate("String(getSelection())"))
    await friend.action("start").click()
    await friend.connected()
    await friend.play(QUICK_LINE)
    await expect(friend.page.locator("#panel [data-rank]")).to_have_count(2)


async def test_a_typed_deal_is_solved_without_a_reload(table):
    await table.page.goto("/solve/")
    await table.page.get_by_label("De 52 kort").fill(ORDINARY)
    await table.page.get_by_role("button", name="Løs den").click()
    await expect(table.page.locator("h1")).to_have_text("Korteste løsning: 64 træk")
