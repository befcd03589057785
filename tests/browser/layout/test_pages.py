import re
from datetime import timedelta
from functools import partial
from urllib.parse import urlencode

import pytest
from playwright.async_api import expect

from leaderboard.dailies import days
from leaderboard.leagues import weeks
from leaderboard.leagues.closing import MOVED_UP
from leaderboard.leagues.models import Rung
from leaderboard.models import Attempt
from players import notices
from storage.threads import in_thread
from storage.transactions import write
from tests.browser.layout.survey import LONG_NAME
from tests.profiles.test_earning_trophies import store_daily_wins
from tests.support.deals import ORDINARY, QUICK, QUICK_LINE
from tests.support.push import Subscription
from tests.support.results import backdate, store_results
from tests.support.visitors import deal_daily

pytestmark = pytest.mark.slow


def fill_the_lists():
    for day in (days.today(), days.today() - timedelta(days=2)):
        attempts = store_results(day, [(70_000, 60), (3_700_000, 1_200, 14)] * 2, [1, 2])
    attempts[1].player.name = LONG_NAME
    attempts[1].player.save()
    return attempts[0], attempts[1].game.key


async def test_every_page_fits(survey, bot):
    table, page = survey.table, survey.page
    closed, shared = await in_thread(fill_the_lists)
    await survey.visit(f"/daily/result/{shared}/", axe=True)
    await survey.visit(f"/daily/{closed.daily_id}/", f"/leaderboard/{closed.daily_id}/")
    await survey.visit("/accounts/name/", "/privacy/", "/about/")
    await survey.visit("/daily/", "/race/?code=x", "/clubs/", "/solve/", "/settings/", axe=True)
    await survey.visit(f"/daily/{days.today()}/no-clock/", axe=True)
    await survey.visit("/nothing/", "/accounts/login/", axe=True)
    await survey.visit("/play/?" + urlencode({"deal": ORDINARY[:-3]}), axe=True)
    await survey.visit("/accounts/password/reset/", "/accounts/signup/", axe=True)
    await table.enter_account("?", signing_up=True)
    await survey.audit()
    await table.enter_account(LONG_NAME + "s", signing_up=True)
    await table.connected()
    await survey.look("with a receipt")
    await survey.audit_pages("/accounts/logout/", "/accounts/name/", "/accounts/password/change/")

    await table.start_daily()
    await in_thread(backdate, 60)
    await table.have_played(await table.board.get_attribute("data-socket"), QUICK_LINE, bot)
    await table.open("/daily/")
    await table.is_won()
    await survey.look("won")
    await table.make_club("Kortklubben af 1948 i Ry", LONG_NAME)
    await survey.look()
    club = page.url
    await survey.visit(f"{club}manage/", "/leaderboard/week/", "/leaderboard/league/", axe=True)
    for path in ("/me/", "/calendar/", "/privacy/"):
        await survey.visit(path)
        await page.locator("main details").evaluate_all("all => all.forEach(d => d.open = true)")
        await survey.look("unfolded", axe=True)
    await survey.visit(f"{club}leave/", "/privacy/delete/")
    await survey.visit("/leaderboard/", "/leaderboard/streaks/")
    await page.goto("/solve/")
    await page.fill("[name=deal]", QUICK)
    await table.follow(page.locator("[name=solve]"))
    await expect(page.locator("#review")).to_be_visible()  # Until then, the page may reload.
    await page.wait_for_load_state()
    await survey.look("solved")
    await table.follow(table.action("other-rules"))
    await expect(page.locator("#review")).to_contain_text(re.compile("(Classic|Klassiske) r"))
    await page.wait_for_load_state()
    await survey.look("solved by the classic rules", axe=True)
    await table.follow(table.action("follow"))
    await survey.look("following", axe=True)
    async with survey.at((360, 320)):  # Beside another app.
        for part in "#caption", "[data-slot=s]", "[data-slot=p27]", "#step-on":
            await expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    table.forgive("status of 40")


async def test_the_reminders_page_fits(survey):
    await survey.visit("/me/reminder/", axe=True)
    await survey.table.run_first("Object.defineProperty(Notification, 'permission', { value: '' })")
    await survey.table.post("/me/reminder/", hour="7", **Subscription().fields)
    await survey.page.goto("/me/reminder/")
    await expect(survey.page.locator("[data-reminder=here] [data-action=remind]")).to_be_visible()
    await survey.look("turned on", axe=True)


@write()
def climb():
    """A win on each of the last 40 days, one of them very slow."""
    player = Attempt.objects.get().player
    # Their weeks count as closed, or the server would do that and leave a notice of its own.
    Rung.objects.update_or_create(player=player, defaults={"since": weeks.monday_of(days.today())})
    store_daily_wins(player, days.today() - timedelta(days=40), 40)
    player.attempts.filter(daily=days.today() - timedelta(days=40)).update(ms=9_000_000)
    return player.pk


async def test_six_weeks_of_times_and_a_move_up_fit(survey, bot):
    table = survey.table
    await table.have_begun_daily(QUICK_LINE, bot, seconds_ago=60)
    player_id = await in_thread(climb)
    news = {"league": "8", "computer": "Hathor (computer)", "promoted": "yes"}
    for path in ("/me/", "/"):
        await in_thread(partial(notices.leave, player_id, MOVED_UP, **news))
        await survey.page.goto(path)
        await expect(survey.page.locator("[data-promotion]")).to_be_visible()
        await survey.look("moved up", axe=True)


async def test_empty_pages_and_a_long_list_break_no_rule(survey, bot):
    table = survey.table
    await in_thread(store_results, days.today(), [(10_000, 60)] * 55, range(4))
    await survey.audit_pages("/daily/2026-01-01/", "/leaderboard/2026-01-01/", "/clubs/join/gone/")
    await survey.audit_pages(
        "/leaderboard/", "/leaderboard/league/", "/offline/", "/me/", "/calendar/"
    )
    table.forgive("status of 40")
    await table.start_daily()
    await in_thread(backdate, 60)
    line = ["hint", *QUICK_LINE]  # A guest's win, with a penalty and far down the list.
    await table.have_played(await table.board.get_attribute("data-socket"), line, bot)
    await table.is_won()
    await survey.audit()


async def test_a_running_dailys_notice_and_a_stale_forms_refusal_fit(survey):
    table, page = survey.table, survey.page
    await in_thread(deal_daily, days.today())
    await table.start_daily()
    await page.goto("/race/")
    async with page.expect_navigation():
        await survey.press("[data-action=create-race]")
    await expect(page.locator("#running-clock a")).to_be_visible()
    await survey.look("with the daily running")
    await table.make_club("Kortklubben af 1948 i Ry", LONG_NAME)
    await page.goto(f"{page.url}manage/")
    await page.context.clear_cookies(name=re.compile("guest$"))
    async with page.expect_navigation():
        await survey.press("[data-action=save]")
    await expect(page.locator("#typed")).to_be_visible()
    await survey.look("refused", axe=True)
    await table.open("/")
    await page.context.clear_cookies(name=re.compile("guest$"))
    await survey.look_in_dialog("[data-action=new]", axe=True)
    for expected in ("status of 409", "Error Code 409"):
        table.forgive(expected)


async def test_the_lists_choices_marks_and_report_buttons_fit(survey):
    await in_thread(fill_the_lists)
    await survey.page.goto("/leaderboard/")
    for note in ("why-provisional", "marks"):
        await survey.press(f".mark[popovertarget={note}]")
        await expect(survey.page.locator(f"#{note}")).to_be_visible()
        await survey.look(note, axe=note == "marks")
        await survey.press(f"#{note} button")
    await survey.press("[data-action=more]", ".reporting summary")
    await expect(survey.page.locator(".report").first).to_be_visible()
    await survey.look("reporting", axe=True)


async def test_the_rules_fit_and_print_on_one_sheet(survey):
    page = survey.page
    await survey.visit("/rules/", axe=True)
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", await page.pdf(format=paper))) == 1
