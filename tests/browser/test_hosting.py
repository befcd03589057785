from playwright.async_api import expect

from races.models import Room
from storage.threads import in_thread
from tests.support.tournaments import SETTINGS


async def test_the_hosts_page_and_the_result_follow_and_keep_what_the_host_is_doing(table, new_bot):
    page, other_host, bo = table.page, new_bot(), new_bot()
    await table.post("/race/tournament/")
    address = await in_thread(lambda: Room.objects.latest("pk").get_absolute_url())
    await page.goto(f"{address}host/")
    other_host.post(f"{address}act/", do="join", nickname="Ann")
    await page.locator(".person > summary").click()
    await page.locator("[id^=ask-to-appoint]").click()
    await table.follow(table.action("appoint"))
    await expect(page.locator(".notices")).to_have_text("Nu er Ann også vært.")
    result = other_host.connect(f"/ws/race/tournament/{await in_thread(_key)}/?lang=en")

    await page.locator(".person > summary").click()
    await page.fill("[name=name]", "Halvt skr")
    bo.post(f"{address}act/", do="join", nickname="Bo")
    assert bo.connect(f"/ws{address}host/").close_code() == 4404
    other_host.post(f"{address}host/", **SETTINGS | {"name": "Cup", "minutes": 7, "do": "start"})
    await expect(page.locator("#ask-to-end")).to_have_text("Afslut runde 1")
    await expect(page.locator(".person")).to_have_count(2)
    await expect(page.locator("[name=minutes]")).to_have_value("7")
    await expect(page.locator("[name=starts_at]")).to_have_count(0)
    await expect(page.locator(".person[open]")).to_contain_text("Ann")
    await expect(page.locator("[name=name]")).to_have_value("Halvt skr")
    await expect(page.locator("[name=name]")).to_be_focused()

    result.until(lambda: "Cup" in result.text("result-sheet"))
    for player in (other_host, bo):
        player.post(f"{address}leave/")
    result.until(lambda: "Rounds played: 1 of 2" in result.text("result-sheet"))
    await expect(page.locator("[data-phase=between]")).to_be_visible()


def _key():
    return Room.objects.latest("pk").tournament.key
