import asyncio

from playwright.async_api import expect

from leaderboard.dailies import days
from players.models import Player
from storage.threads import in_thread
from tests.support.results import store_results, win_in


async def test_a_moderator_hides_a_result_and_it_leaves_the_live_list(new_table, bot):
    await in_thread(store_results, days.today(), [(70_000, 60)])
    moderator, watcher = await new_table(locale="en"), await asyncio.to_thread(bot.watch)

    def is_listed():
        return "data-rank" in "".join(watcher.regions.values())

    await asyncio.to_thread(watcher.until, is_listed)
    await moderator.have_signed_up("Vagten")
    await in_thread(Player.objects.filter(name="Vagten").update, is_staff=True, is_superuser=True)
    for path in ("", "players/player/", "leaderboard/attempt/"):
        assert (await moderator.page.goto(f"/admin/{path}")).ok
    await moderator.follow(moderator.page.locator("#result_list th a").last)
    await expect(moderator.page.get_by_text("Milliseconds before each move")).to_be_visible()
    await moderator.page.goto("/admin/leaderboard/attempt/")
    await moderator.page.check("[name=_selected_action]")
    await moderator.page.select_option("[name=action]", "hide")
    await moderator.follow(moderator.page.locator("[name=index]"))
    await asyncio.to_thread(watcher.until, lambda: not is_listed())


async def test_a_row_that_arrives_live_explains_its_marks_and_can_be_reported(table, bot):
    page, flag = table.page, table.page.get_by_role("button", name="Anmeld Grimrian")
    await page.goto("/leaderboard/")
    await expect(page.locator("live-region")).to_have_attribute("data-live", "true")
    await asyncio.to_thread(bot.sign_up, "Grimrian")
    await in_thread(store_results, days.today(), [(9000, 50, 1)] * 4, range(4))
    await in_thread(win_in, bot, 60)
    await expect(page.locator("[data-rank]:visible")).to_have_count(1)
    await expect(flag).to_be_hidden()
    await page.get_by_text("4 foreløbige tider").click()
    for name, says in (("foreløbig", "hurtigere end guld"), ("Tip", "20 sekunder")):
        mark, marks = page.get_by_role("button", name=name).first, page.get_by_role("dialog")
        await mark.press("Enter")
        await expect(marks).to_contain_text(says)
        await marks.get_by_role("button").press("Enter")
        await expect(marks).to_be_hidden()
        await expect(mark).to_be_focused()
    await page.click("[data-action=more]")
    await page.get_by_text("Anmeld et navn").click()
    await flag.click()
    await expect(page.locator(".notices")).to_contain_text("ser på navnet Grimrian")
