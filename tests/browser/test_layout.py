"""Every page and state of the board, at five sizes and in both languages, and by axe's rules."""

import asyncio
import re
from contextlib import asynccontextmanager
from datetime import timedelta
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.async_api import expect

from journey.steps import Measure
from leaderboard.dailies import days
from players.models import Player
from pyramide_site.models import Announcement
from storage.threads import in_thread
from tests.browser.axe import audit
from tests.browser.fit import FAULTS, at_each_size, faults_of
from tests.support.clubs import fill_a_club
from tests.support.deals import ORDINARY, QUICK, QUICK_LINE, TRAP, TRAP_MOVE, greedy_line
from tests.support.journey import PUZZLES, STEPS, first_with, reach, stuck_line
from tests.support.races import begin_without_countdown, enter, summoned
from tests.support.results import backdate, store_results
from tests.support.tournaments import seat_a_crowd
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

SECTIONS = {
    *("/", "/daily/", "/race/", "/solve/", "/leaderboard/", "/clubs/", "/calendar/", "/me/"),
    *(
        "/journey/",
        "/learn/",
        "/#rules",
        "/settings/",
        "/privacy/",
        "/accounts/login/",
        "/language/",
    ),
}
# Where the labelled controls lead that a tap would hit, with no scrolling.
WITHIN_A_TAP = """() => [...document.querySelectorAll(".menu :is(a, button, summary)")]
    .filter((control) => {
        const { x, y, width, height } = control.getBoundingClientRect();
        const hit = document.elementFromPoint(x + width / 2, y + height / 2);
        return control.contains(hit) && control.innerText.trim() && height >= 24;
    })
    .map(({ href, form }) => href ?? form?.action)
    .map((address) => address ? new URL(address).pathname + new URL(address).hash : "menu")"""
LONG_NAME = "Wilhelmine Mommsen-Worm"
# As long as a rewind's line may be.
LONGEST_LINE = (
    "Det var en fejl at fjerne hjerter knægt og hjerter 2. De knægte, som du endnu ikke havde "
    "set, kunne få brug for toeren. Kig hele bunken igennem, før du tager den chance."
)
LONGEST_ANNOUNCEMENT = (
    "Siden er lukket på søndag mellem klokken 22 og 23, mens vi flytter til en ny server. "
    "Dine spil og resultater er gemt nu."
)
# How far the announcement's text sticks out of its bar, and the board out of the window.
OVERFLOWS = """() => {
    const bar = document.querySelector(".announcement");
    const { bottom } = document.getElementById("board").getBoundingClientRect();
    return [bar.scrollHeight - bar.clientHeight, Math.round(bottom - innerHeight)];
}"""


class Survey:
    """Collects every fault of layout, so that one run names them all."""

    def __init__(self, table, axe_size):
        self.table, self.page, self.faults = table, table.page, []
        self._axe_size = {"width": axe_size[0], "height": axe_size[1]}

    async def audit(self):
        await self.page.set_viewport_size(self._axe_size)
        await audit(self.table)

    async def audit_pages(self, *paths):
        for path in paths:
            await self.page.goto(path)
            await self.audit()

    async def look(self, state="", *, axe=False):
        if axe:
            await self.audit()
        self.faults += [f"{self.page.url} {state} {each}" for each in await faults_of(self.page)]

    async def visit(self, *paths, axe=False):
        for path in paths:
            await self.page.goto(path)
            await self.look(axe=axe)

    async def press(self, *selectors):
        """Not with a pointer, after which the spot is shielded from a second tap for a while."""
        for selector in selectors:
            await self.page.locator(selector).first.dispatch_event("click")

    async def give_up(self):
        await self.press(".tools [data-opens=this-game]", "[data-do=give-up]")
        await expect(self.table.board).to_have_attribute("data-status", "given-up")

    async def look_in_dialog(self, opener, *, axe=False):
        await self.press(opener)
        await expect(self.page.locator("dialog[open]")).to_be_visible()
        await self.look(opener, axe=axe)
        await self.page.keyboard.press("Escape")

    async def look_for_sections(self):
        """One tap opens the menu, and the next reaches any section."""
        async for size in at_each_size(self.page):
            for expected in ({"menu"}, {"menu", *SECTIONS}):
                assert set(await self.page.evaluate(WITHIN_A_TAP)) == expected, size
                await self.press(".menu summary")


@pytest.fixture(
    params=[("da", "light", (320, 568)), ("en", "dark", (1280, 720))], ids=lambda each: each[0]
)
async def survey(request, new_table):
    locale, theme, axe_size = request.param
    survey = Survey(await new_table(locale=locale, color_scheme=theme), axe_size)
    yield survey
    assert not survey.faults, "\n".join(survey.faults)


def fill_the_lists():
    for day in (days.today(), days.today() - timedelta(days=2)):
        attempts = store_results(day, [(70_000, 60), (3_700_000, 1_200, 14)] * 2)
    attempts[1].player.name = LONG_NAME
    attempts[1].player.save()
    return attempts[0]


async def test_every_page_fits(survey, bot):
    table, page = survey.table, survey.page
    closed = await in_thread(fill_the_lists)
    await survey.visit(f"/daily/{closed.daily_id}/", f"/leaderboard/{closed.daily_id}/")
    await survey.visit("/accounts/name/")
    await survey.visit("/daily/", "/race/?code=x", "/clubs/", "/solve/", "/settings/", axe=True)
    await survey.visit("/privacy/", "/nothing/", "/accounts/login/", axe=True)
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
    await survey.look(axe=True)
    club = page.url
    await survey.visit(f"{club}manage/", "/me/", "/calendar/", "/leaderboard/week/", axe=True)
    await survey.visit(f"{club}leave/", "/privacy/delete/")
    await survey.visit("/leaderboard/", "/leaderboard/streaks/")
    await page.goto("/solve/")
    await page.fill("[name=deal]", QUICK)
    await table.follow(page.locator("[name=solve]"))
    await expect(page.locator("#review")).to_be_visible()  # Until then, the page may reload.
    await page.wait_for_load_state()
    await survey.look("solved")
    table.forgive("status of 40")


async def test_empty_pages_and_a_long_list_break_no_rule(survey, bot):
    table = survey.table
    await in_thread(store_results, days.today(), [(10_000, 60)] * 51)
    await survey.audit_pages("/daily/2026-01-01/", "/leaderboard/2026-01-01/", "/clubs/join/gone/")
    await survey.audit_pages("/leaderboard/", "/offline/", "/me/", "/calendar/")
    table.forgive("status of 40")
    await table.start_daily()
    await in_thread(backdate, 60)
    line = ["hint", *QUICK_LINE]  # A guest's win, with a penalty and far down the list.
    await table.have_played(await table.board.get_attribute("data-socket"), line, bot)
    await table.is_won()
    await survey.audit()


async def test_every_state_of_the_board_fits(survey, bot):
    table, page = survey.table, survey.page
    await table.open("/learn/")
    await survey.look(axe=True)
    await table.start_daily()
    await survey.look("in place of the start screen")
    await survey.look_for_sections()
    await survey.look_in_dialog("[data-action=new]")
    await table.open("/")
    await survey.look(axe=True)
    await page.locator(".menu summary").click()
    await survey.look("menu", axe=True)
    await page.keyboard.press("Escape")
    await expect(page.locator(".menu:not([open]) summary")).to_be_focused()
    for dialog in ("settings", "help", "this-game"):
        await survey.look_in_dialog(f".tools [data-opens={dialog}]", axe=True)

    await table.deal_and_reach(ORDINARY, greedy_line(ORDINARY), bot)
    await survey.look("stuck", axe=True)
    await table.action("hint").click()
    await expect(table.action("undo")).to_have_attribute("data-do", "rewind")
    await expect(page.locator("[data-hint]")).to_be_visible()
    await survey.look("lost", axe=True)
    await survey.give_up()
    await survey.look("given up", axe=True)
    await expect(page.locator("[data-skill]")).to_be_visible()
    await survey.look("assessed")
    await survey.visit(f"{page.url}review/", page.url.replace("/play/", "/challenge/"), axe=True)
    await survey.visit("/me/")

    await table.deal(QUICK)
    await table.action("hint").click()
    await table.has_moves(1)
    await survey.look("hint")
    hand = {"da": "left", "en": "right"}[await page.get_attribute("html", "lang")]
    await survey.press(f"[name=one_handed][value={hand}]")
    await survey.look(f"{hand} hand")
    await page.locator(".tools [data-do=pause]").click()
    await table.has("status", "paused")
    await survey.look("paused", axe=True)
    await table.deal_and_reach(QUICK, QUICK_LINE, bot)
    await survey.look("won")


async def test_the_journey_fits(survey, bot):
    table = survey.table
    await survey.visit("/journey/2/", "/journey/0/", "/journey/")
    await table.open("/journey/1/")
    await survey.look_in_dialog(".tools [data-opens=this-game]")
    await in_thread(lambda: reach(Player.objects.get(), 198, stars=2))
    await survey.visit("/journey/", "/me/")
    for number in (first_with(Measure.PASSES).number, first_with(Measure.PAIRS).number):
        await table.open(f"/journey/{number}/")
        await survey.look()
    fullest = max(PUZZLES, key=lambda step: (not step.is_open, len(step.first_state().start.waste)))
    await table.open(f"/journey/{fullest.number}/")
    await survey.look()
    await survey.press("[name=card_count]", "[name=one_handed][value=right]")
    await survey.look("counted, by the right hand")
    await table.open("/journey/198/")
    await survey.look("by the right hand")
    await survey.press("[name=card_count]", "[name=one_handed]")
    await table.have_played(await table.board.get_attribute("data-socket"), stuck_line(198), bot)
    await expect(table.message).not_to_be_empty()
    await survey.look("stuck")
    await survey.give_up()
    await survey.look("given up")
    await table.open("/journey/138/")
    line = ["hint", *STEPS[138].line.split()]
    await table.have_played(await table.board.get_attribute("data-socket"), line, bot)
    await table.is_won()
    await survey.look("won")
    table.forgive("status of 40")


async def test_the_gentler_ways_and_the_card_count_fit(survey, bot):
    table, page = survey.table, survey.page
    await table.choose_way("relaxed", "warn", "open_pyramid")
    await table.open("/")
    await survey.press("[name=card_count]")
    await expect(page.locator(".saving p")).not_to_be_empty()
    await survey.look()
    await survey.look_in_dialog("[data-opens=ways]")
    await table.deal(TRAP)
    await table.clicking(*TRAP_MOVE.split("+"))
    await expect(page.locator("[data-insist]")).to_be_visible()
    await survey.look("warned", axe=True)
    await survey.press("[data-opens=ways]")
    await page.locator("#ways [name=relaxed]").uncheck()
    await survey.audit()
    await table.deal_and_reach(TRAP, greedy_line(TRAP), bot)
    await survey.look("stuck")
    await survey.press("#message [data-do=rewind]")
    await expect(page.locator(".why")).to_be_visible()
    await survey.look("rewound")
    await page.locator(".why").evaluate("(note, text) => note.textContent = text", LONGEST_LINE)
    await survey.look("with the longest line")
    await survey.press("[name=one_handed][value=right]")
    await survey.look("right hand")
    await table.deal_and_reach(QUICK, QUICK_LINE, bot)
    await survey.look("won")
    await survey.visit("/me/")
    await table.open("/learn/")
    await survey.look()


async def test_every_stage_of_a_race_fits(survey, new_bot):
    table, page = survey.table, survey.page
    await table.make_room("create-race")
    await expect(page.locator("[data-member]")).to_have_count(1)
    rival = await asyncio.to_thread(new_bot)
    address = urlsplit(page.url).path
    await asyncio.to_thread(rival.post, f"{address}act/", do="join", nickname=LONG_NAME)
    room = await asyncio.to_thread(enter, rival, address)
    await expect(page.locator("[data-member]")).to_have_count(2)
    await survey.look("lounge")
    await asyncio.to_thread(begin_without_countdown, rival)
    await table.connected()
    await asyncio.to_thread(lambda: summoned(rival, room).play(*QUICK_LINE))
    await expect(page.locator('[data-rival][data-left="0"]')).to_be_visible()
    await survey.look("racing")
    await survey.press("[name=card_count]")
    await survey.look("with the card count")
    await survey.look_for_sections()
    await survey.give_up()
    await expect(page.locator(".podium")).to_be_visible()
    await survey.look("over")
    replay = await page.locator("[data-rank] a").first.get_attribute("href")
    await survey.visit(replay, f"{replay}../")


async def test_every_stage_of_a_tournament_fits(survey):
    table, page = survey.table, survey.page
    await table.make_room("create-tournament")
    await expect(table.action("start")).to_be_visible()
    address = page.url.removesuffix("screen/")
    await in_thread(seat_a_crowd, 7)
    await page.goto(f"{address}host/")
    await survey.audit()
    await survey.press(".computer-choice summary", ".person > summary")
    await survey.press("[id^=ask-to-hide]", "[id^=ask-to-remove]", "[id^=ask-to-appoint]")
    await survey.look()
    await page.goto(address)
    await expect(page.locator("[data-member]")).to_be_visible()
    await survey.look("gathering")
    await survey.press("[data-action=start]")
    await table.has("status", "playing")
    await table.connected()
    await survey.look("racing")
    await survey.give_up()
    await survey.press("#ask-to-end")
    await survey.look("waiting")
    await survey.visit(f"{address}leave/")
    await page.goto(f"{address}host/")
    await survey.press("#ask-to-end", "#ask-to-finish")
    await survey.look("in a round", axe=True)
    await table.follow(table.action("finish"))
    await survey.press("#ask-to-end")
    await table.follow(table.action("end-round"))
    await page.goto(address)
    await expect(page.locator("#result-link")).to_be_visible()
    await survey.look("over")
    await survey.visit(await page.locator("#result-link").get_attribute("href"), "/race/")


async def test_computers_and_ratings_fit(survey):
    table, page = survey.table, survey.page
    await table.make_room("create-race")
    await survey.press(".add-computer summary", "[value=add-4]", "[value=add-6]")
    await expect(page.locator("[data-computer]")).to_have_count(2)
    await survey.look("with computers")
    await table.make_room("quick-race")
    async with page.expect_navigation():
        await survey.press("[data-action=person]")
    await expect(table.action("person")).to_have_count(0)
    await survey.look("waiting")
    await table.action("computer").click()
    await table.has("status", "playing")
    await table.connected()
    await survey.look("racing")
    await survey.give_up()
    await expect(page.locator("[data-rating-change]")).to_be_visible()
    await survey.look("rated")
    await survey.visit("/me/", "/leaderboard/rating/", "/leaderboard/?confirmed=1")


async def test_a_clubs_past_and_its_invitations_fit(survey):
    table, page = survey.table, survey.page
    await table.make_club("Kortklubben af 1948 i Ry og den nære egn", "Formanden")
    club = page.url
    await in_thread(fill_a_club, LONG_NAME)
    await survey.visit(f"{club}day/", f"{club}week/", f"{club}hall-of-fame/", axe=True)
    await survey.visit(f"{club}month/", f"{club}manage/", "/clubs/?code=x")
    for address in (club, "/"):
        await page.goto(address)
        await expect(page.locator("[data-call]")).to_be_visible()
        await survey.look("invited")
    await survey.look_for_sections()
    table.forgive("status of 404")


async def test_a_running_dailys_notice_and_a_stale_forms_refusal_fit(survey):
    table, page = survey.table, survey.page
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


async def test_the_report_buttons_fit(survey):
    await in_thread(fill_the_lists)
    await survey.page.goto("/leaderboard/")
    await survey.press(".reporting summary")
    await expect(survey.page.locator(".report").first).to_be_visible()
    await survey.look("reporting")


async def test_the_longest_announcement_fits_beside_a_whole_board(survey, bot, new_bot):
    table, page = survey.table, survey.page
    async with announcing(await asyncio.to_thread(new_bot), LONGEST_ANNOUNCEMENT):
        await survey.visit("/daily/", "/leaderboard/")
        await table.open("/")
        await survey.look()
        await survey.look_for_sections()
        async for size in at_each_size(page):
            assert await page.evaluate(OVERFLOWS) == [0, 0], size
        await table.deal_and_reach(QUICK, QUICK_LINE, bot)
        await survey.look("won")
        await survey.visit(f"{page.url}review/")
        await table.make_room("quick-race")
        await table.action("computer").click()
        await table.has("status", "playing")
        await table.connected()
        await survey.look("racing")


@asynccontextmanager
async def announcing(bot, text):
    """Waits for the server both ways, since the next test shares it."""

    def is_shown():
        return text in bot.get("/settings/").text

    await in_thread(Announcement.objects.create, text=text)
    try:
        await asyncio.to_thread(eventually, is_shown)
        yield
    finally:
        await in_thread(Announcement.objects.all().delete)
        await asyncio.to_thread(eventually, lambda: not is_shown())


async def test_the_survey_sees_each_kind_of_fault(table):
    planted = {
        "<p style='font-size: 11px'>x</p>": "small",
        "<style>p::after { content: 'x'; font-size: 11px }</style><p></p>": "small",
        "<svg viewBox='0 0 99 99' width=50><text y=50>x</text></svg>": "small",
        "<p style='width: 20px; overflow: hidden'>Pyramid</p>": "cut off",
        "<p>Pyramid</p><p style='margin-top: -2em'>Pyramid</p>": "overlap",
        "<a href=x>x</a><p style='position: fixed; inset: -2em'></p>": "covered",
    }
    for markup, fault in planted.items():
        await table.page.set_content(markup)
        assert [each.split(": ")[0] for each in await table.page.evaluate(FAULTS)] == [fault]
