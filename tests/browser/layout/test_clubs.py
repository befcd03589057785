import pytest
from playwright.async_api import expect

from storage.threads import in_thread
from tests.browser.layout.survey import LONG_NAME
from tests.support.clubs import fill_a_club

pytestmark = pytest.mark.slow

LONG_STREAK = "(link) => { link.hidden = false; link.lastChild.textContent = 365 }"


async def test_a_clubs_past_and_its_invitations_fit(survey):
    table, page = survey.table, survey.page
    await table.make_club("Kortklubben af 1948 i Ry og den nære egn", "Formanden")
    club, invitation = page.url, await page.locator("a[data-invite]").get_attribute("href")
    await page.locator(".days-in-a-row").evaluate(LONG_STREAK)
    await page.locator(".offer").evaluate("(place) => place.scrollIntoView()")
    await page.locator("[data-offer]").wait_for()
    await survey.look("new", axe=True)
    await in_thread(fill_a_club, LONG_NAME)
    await survey.visit("/daily/", axe=True)
    await survey.visit(f"{club}day/", f"{club}week/", f"{club}hall-of-fame/", axe=True)
    await survey.visit(f"{club}month/", f"{club}manage/", "/clubs/?code=x")
    await survey.visit(f"{club}hand-over/", axe=True)
    for address in (club, "/"):
        await page.goto(address)
        await expect(page.locator("[data-call]")).to_be_visible()
        await survey.look("invited")
    await survey.look_for_sections()
    await survey.press(".menu summary")
    await survey.look("menu")
    await page.goto("/robots.txt")
    await page.context.clear_cookies()
    await page.goto(invitation)
    await page.fill("[name=nickname]", "Formanden")
    await table.action("join").click()
    await page.locator("[data-old-self]").wait_for()
    await survey.look("with a nickname that is taken", axe=True)
    await survey.visit("/me/home-screen/", "/me/", axe=True)
    table.forgive("status of 404")
