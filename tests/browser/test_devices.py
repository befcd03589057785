import pytest
from playwright.async_api import expect

from tests.support.deals import QUICK_LINE


async def test_a_guest_in_mid_daily_adds_a_phone_finishes_there_and_shuts_out_the_first(
    new_table, phone, bot
):
    laptop = await new_table()
    await laptop.have_begun_daily(QUICK_LINE[:-3], bot)
    await laptop.page.goto("/me/devices/")
    await laptop.follow(laptop.action("add-device"))
    link = await laptop.page.locator("a[data-device-link]").get_attribute("href")
    assert (await phone.page.request.get(link)).ok  # As a chat's preview does.

    await phone.page.goto("/device/")
    for typed, is_sent in (
        ("7G8X-HP1Z-5949-E6R1-23WE-5H2F", False),
        ("vtgv mnw7", True),
        (link, True),
    ):
        await phone.page.fill("#code", typed)  # A recovery code must not end up in an address.
        assert await phone.page.locator("#code:valid").count() == is_sent
    await phone.follow(phone.action("find-device"))
    await phone.follow(phone.action("confirm"))
    await phone.connected()
    await expect(laptop.page.locator("[data-link-state=used]")).to_be_visible()
    await expect(laptop.page.locator("[data-device-code]")).to_be_hidden()
    await laptop.open("/daily/")
    await phone.play(QUICK_LINE[-3:], by=phone.tapping)
    await phone.is_won()
    await laptop.is_won()

    await laptop.open("/")
    await phone.page.goto("/me/devices/")
    await phone.follow(phone.action("shut-out"))
    await phone.follow(phone.page.locator("main .button"))
    await expect(laptop.page.get_by_text("blev lukket ude")).to_be_visible()
    await laptop.page.goto(link)
    await expect(laptop.page.locator("#fault")).to_contain_text("er brugt")
    laptop.forgive("status of 4")


@pytest.mark.slow
@pytest.mark.goes_back
async def test_back_shows_the_device_that_was_added_meanwhile(table, phone):
    await table.page.goto("/me/devices/")
    await table.follow(table.action("add-device"))
    await phone.page.goto(await table.page.locator("a[data-device-link]").get_attribute("href"))
    await phone.follow(phone.action("confirm"))
    await table.page.evaluate("history.back()")
    await expect(table.page.locator("[data-device]")).to_have_count(2)
