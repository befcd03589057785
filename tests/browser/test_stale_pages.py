"""What scripts add to tests/site/test_stale_forms.py: htmx, Start's socket and a closed board."""

import asyncio

from playwright.async_api import expect

from leaderboard.dailies import days
from leaderboard.models import Attempt
from storage.threads import in_thread
from tests.browser.table import Table
from tests.support.bot import PASSWORD
from tests.support.visitors import deal_daily

NEW = "et nyt kodeord"


async def test_a_password_changed_elsewhere_is_the_reason_that_every_open_page_gives(table, bot):
    await in_thread(deal_daily, days.today())
    await asyncio.to_thread(bot.sign_up, "Inge")
    await table.post("/accounts/login/", login="Inge", password=PASSWORD)
    settings, start = [Table(await table.page.context.new_page()) for _ in range(2)]
    await settings.page.goto("/settings/")
    await start.page.goto("/daily/")
    await table.start_daily()
    fields = {"oldpassword": PASSWORD, "password1": NEW, "password2": NEW}
    await asyncio.to_thread(bot.post, "/accounts/password/change/", **fields)

    reason = "Din adgangskode er blevet ændret, og du er blevet logget ud"
    await expect(table.page.locator(".apology")).to_contain_text(reason)
    await expect(table.page.locator(".apology")).to_contain_text("Uret går stadig.")
    await settings.page.locator("[name=theme][value=dark]").click()
    await expect(settings.page.locator("dialog#stale[open]")).to_contain_text(reason)
    await expect(settings.page.locator("[data-saved]")).to_be_empty()
    await expect(settings.page.locator("html")).not_to_have_attribute("data-theme", "dark")
    await start.action("start").click()
    await expect(start.page.locator(".apology")).to_contain_text(reason)
    assert await in_thread(Attempt.objects.count) == 1

    await table.follow(table.page.locator(".apology .button"))
    await table.page.fill("[name=login]", "Inge")
    await table.page.fill("[name=password]", NEW)
    await table.page.press("[name=password]", "Enter")
    await expect(table.board).to_have_attribute("data-status", "playing")
