"""No push service is reached: `subscribe` is replaced, and DevTools delivers the push."""

import asyncio
import json

import pytest
from playwright.async_api import expect

from leaderboard.reminders import sending
from leaderboard.reminders.models import PushKey, Reminder
from storage.threads import in_thread
from tests.support.push import Subscription
from tests.support.waiting import PATIENCE_S

SUBSCRIBE = """
    const { endpoint, ...keys } = %s;
    PushManager.prototype.getSubscription = async () => null;
    PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
        sessionStorage.siteKey = btoa(String.fromCharCode(...applicationServerKey));
        if (window.isBroken) throw new DOMException("", "AbortError");
        return { toJSON: () => ({ endpoint, keys }) };
    };
"""
SHOWN = """async () => {
    const shown = await (await navigator.serviceWorker.ready).getNotifications();
    return shown.map(({ title, body, data }) => [title, body, data]);
}"""


@pytest.fixture
async def table(browsers, site):
    options = {"base_url": site.url, "service_workers": "allow", "permissions": ["notifications"]}
    async with browsers.table_in_whole_browser(**options) as made:
        yield made
    assert made.errors == []


@pytest.mark.slow
async def test_a_reminder_is_turned_on_and_the_service_worker_shows_it(table, site):
    page, phone = table.page, Subscription()
    await table.run_first(SUBSCRIBE % json.dumps(phone.fields))
    await page.goto("/me/reminder/")
    await page.select_option("#id_hour", "7")
    await page.evaluate("window.isBroken = true")
    await page.click("[data-action=remind]")
    await expect(page.locator(".reminder .error")).to_contain_text("kunne ikke")
    async with page.expect_download() as download:
        await page.get_by_role("button", name="kalender").click()
    assert (await download.value).url.endswith("/calendar/?hour=7")

    await page.evaluate("window.isBroken = false")
    await table.follow(page.locator("[data-action=remind]"))
    await expect(page.locator("[data-reminder=here]")).to_contain_text("07:00")
    stored, key = await in_thread(Reminder.objects.get), await in_thread(PushKey.stored)
    assert (stored.endpoint, stored.language) == (phone.fields["endpoint"], "da")
    given = await page.evaluate("sessionStorage.siteKey")
    assert given.replace("+", "-").replace("/", "_").rstrip("=") == key.public

    devtools, registrations = await page.context.new_cdp_session(page), asyncio.Queue()
    devtools.on("ServiceWorker.workerRegistrationUpdated", registrations.put_nowait)
    await devtools.send("ServiceWorker.enable")
    async with asyncio.timeout(PATIENCE_S):
        while not (found := (await registrations.get())["registrations"]):
            pass
        data = sending.message_in(stored.language).decode()
        push = {"origin": site.url, "registrationId": found[0]["registrationId"], "data": data}
        while not (shown := await page.evaluate(SHOWN)):
            # Asking for it may race with showing it. A repeat has the same tag, and replaces it.
            await devtools.send("ServiceWorker.deliverPushMessage", push)
            await asyncio.sleep(0.3)
    assert shown == [["Pyramidekabale", "Dagens kabale venter på dig.", "/daily/"]]

    await table.follow(page.locator("[data-action=turn-off]"))
    await expect(page.locator("[data-reminder=off]")).to_be_visible()
