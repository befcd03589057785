import pytest
from playwright.async_api import expect

from leaderboard.dailies import days
from storage.threads import in_thread
from tests.browser.axe import audit
from tests.support.deals import ORDINARY, QUICK_LINE, TRAP, TRAP_MOVE, greedy_line
from tests.support.results import backdate, store_results

pytestmark = pytest.mark.slow

PAGES = [
    *("/daily/", "/daily/2026-01-01/", "/leaderboard/", "/leaderboard/2026-01-01/", "/settings/"),
    *(
        "/accounts/login/",
        "/accounts/signup/",
        "/offline/",
        "/me/",
        "/calendar/",
        "/clubs/",
        "/clubs/join/gone/",
        "/privacy/",
        "/leaderboard/week/",
        "/accounts/password/reset/",
        "/solve/",
        "/race/?code=x",
        "/nothing/",
        "/play/?deal=XX",
    ),
]


@pytest.fixture(
    params=[("light", (320, 568), "da"), ("dark", (1280, 720), "en")], ids=lambda p: p[0]
)
async def audited(request, new_table):
    theme, size, locale = request.param
    return await new_table(size, color_scheme=theme, locale=locale)


async def test_the_pages_break_no_rule(audited):
    await in_thread(store_results, days.today(), [(70_000, 60)] * 51)
    for path in PAGES:
        await audited.page.goto(path)
        await audit(audited)
    audited.forgive("status of 40")
    await audited.page.goto("/accounts/signup/")
    await audited.enter_account("?", signing_up=True)
    await audit(audited)
    await audited.enter_account("Inge", signing_up=True)
    for path in ("logout", "name", "password/change"):
        await audited.page.goto(f"/accounts/{path}/")
        await audit(audited)


async def test_the_board_breaks_no_rule_in_any_state(audited, bot):
    page = audited.page
    for path in ("/learn/", "/"):
        await audited.open(path)
        await audit(audited)
    await page.locator(".menu summary").click()
    await audit(audited)
    await page.keyboard.press("Escape")
    await expect(page.locator(".menu:not([open]) summary")).to_be_focused()
    for opener in (
        '[data-opens="settings"]',
        '[data-opens="help"]',
        '[data-opens="this-game"]',
        '[data-do="pause"]',
    ):
        await page.locator(f".tools {opener}").click()
        await expect(page.locator("dialog[open], #panel section")).to_be_visible()
        await audit(audited)
        await page.keyboard.press("Escape")
    await audited.deal_and_reach(ORDINARY, greedy_line(ORDINARY), bot)
    await audit(audited)
    await audited.action("hint").click()
    await expect(page.locator("[data-hint]")).to_be_visible()
    await audit(audited)
    await audited.give_up()
    await audit(audited)
    game = page.url
    for address in (f"{game}review/", game.replace("/play/", "/challenge/")):
        await page.goto(address)
        await audit(audited)


async def test_the_gentler_ways_and_the_card_count_break_no_rule(audited):
    page = audited.page
    await audited.choose_way("relaxed", "warn", "open_pyramid")
    await audited.deal(TRAP)
    await page.locator("[name=card_count]").dispatch_event("click")
    await audited.clicking(*TRAP_MOVE.split("+"))
    await expect(page.locator("[data-insist]")).to_be_visible()
    await audit(audited)
    await page.locator("[data-opens=ways]").first.dispatch_event("click")
    await page.locator("#ways [name=relaxed]").uncheck()
    await audit(audited)


async def test_the_pages_of_a_winner_break_no_rule(audited):
    await in_thread(store_results, days.today(), [(10_000, 60)] * 6)
    await audited.start_daily()
    await in_thread(backdate, 60)
    await audited.open("/daily/")
    await audited.action("hint").click()
    await audited.has_moves(1)
    await audited.play(QUICK_LINE)
    await audit(audited)
    await audited.make_club("Kontoret", "Inge")
    await audit(audited)
    club = audited.page.url
    await audited.follow(audited.action("create-tournament"))
    await audited.follow(audited.action("host"))
    await audit(audited)
    in_club = [f"{club}{page}/" for page in ("manage", "day", "week", "hall-of-fame")]
    for path in (*in_club, "/me/", "/calendar/", "/leaderboard/week/"):
        await audited.page.goto(path)
        await audit(audited)
