import pytest
from playwright.async_api import expect


async def choose(page, label):
    await page.get_by_label(label, exact=True).check()
    await expect(page.locator("[data-saved]")).to_have_text("Saved.")


async def shows(page, *labels):
    for label in labels:
        await expect(page.get_by_label(label, exact=True)).to_be_checked()


async def test_an_open_tab_follows_another_s_settings_and_both_changes_are_kept(new_table):
    first = (await new_table(locale="en")).page
    await first.goto("/settings/")
    # The light table opts out of a browser's forced dark mode.
    await expect(first.locator("html")).to_have_css("color-scheme", "light only")
    second = await first.context.new_page()
    await second.goto("/settings/")
    await choose(first, "Dark")
    await expect(second.locator("html")).to_have_attribute("data-theme", "dark")
    await choose(second, "Sound")
    await first.reload()
    await shows(first, "Dark", "Sound")


async def test_a_change_that_failed_says_so_and_goes_with_the_next_or_the_network(new_table):
    table = await new_table(locale="en")
    page = table.page
    await page.goto("/settings/")
    await page.route("**/settings/", lambda route: route.abort(), times=1)
    await page.get_by_label("Dark").check()
    await expect(page.locator("[data-saved]")).to_contain_text("could not be saved")
    await choose(page, "Sound")
    # Not by `set_offline`, whose `online` event can come before its network is back.
    await page.route("**/settings/", lambda route: route.abort(), times=1)
    await page.get_by_label("Sound", exact=True).uncheck()
    await expect(page.locator("[data-saved]")).to_contain_text("could not be saved")
    await page.evaluate("dispatchEvent(new Event('online'))")
    await expect(page.locator("[data-saved]")).to_have_text("Saved.")
    await page.reload()
    await shows(page, "Dark")
    await expect(page.get_by_label("Sound", exact=True)).not_to_be_checked()
    table.forgive("ERR_")
    table.forgive("htmx:")


@pytest.mark.goes_back
async def test_a_page_that_back_brings_shows_the_current_settings(new_table):
    page = (await new_table(locale="en")).page
    await page.goto("/privacy/")
    await page.goto("/settings/")
    await choose(page, "Dark")
    await page.go_back(wait_until="commit")
    await expect(page).to_have_url("/privacy/")
    await expect(page.locator("html")).to_have_attribute("data-theme", "dark")


async def test_without_javascript_the_menu_and_the_settings_work_by_keyboard(new_table):
    page = (await new_table((320, 568), locale="en", java_script_enabled=False)).page
    await page.goto("/privacy/")
    await page.locator(".menu summary").press("Enter")
    async with page.expect_navigation():
        await page.locator(".menu").get_by_role("link", name="Settings").press("Enter")
    await page.get_by_label("Dark").press("Space")
    async with page.expect_navigation():
        await page.get_by_role("button", name="Save").press("Enter")
    await expect(page.locator(".notices")).to_have_text("Your settings are saved.")
    await expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    await page.locator(".menu summary").click()
    await page.mouse.click(160, 560)
    await expect(page.locator(".menu nav")).to_be_hidden()
