import pytest
from playwright.async_api import expect

from leaderboard.dailies import days
from storage.threads import in_thread
from tests.support.classic import ALL_PASSES, LINE, open_at
from tests.support.deals import ORDINARY, QUICK, QUICK_LINE, TRAP, TRAP_MOVE, greedy_line
from tests.support.visitors import deal_daily

pytestmark = pytest.mark.slow

# As long as a rewind's line may be.
LONGEST_LINE = (
    "Det var en fejl at fjerne hjerter knægt og hjerter 2. De knægte, som du endnu ikke havde "
    "set, kunne få brug for toeren. Kig hele bunken igennem, før du tager den chance."
)


async def test_every_state_of_the_board_fits(survey, bot):
    table, page = survey.table, survey.page
    await in_thread(deal_daily, days.today())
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
    for dialog in ("more", "settings", "help", "giving-up"):
        await survey.look_in_dialog(f"[data-opens={dialog}]", axe=True)

    await table.deal_and_reach(ORDINARY, greedy_line(ORDINARY), bot)
    await survey.look("stuck", axe=True)
    await table.action("hint").click()
    await expect(table.action("undo")).to_have_attribute("data-do", "rewind")
    await expect(page.locator("[data-hint]")).to_be_visible()
    await survey.look("lost", axe=True)
    await survey.give_up()
    await survey.look("given up", axe=True)
    await survey.visit(f"{page.url}review/", page.url.replace("/play/", "/challenge/"), axe=True)
    await survey.visit("/me/")

    await table.deal(QUICK)
    await table.action("hint").click()
    await table.has_moves(1)
    await survey.look("hint")
    hand = {"da": "left", "en": "right"}[await page.get_attribute("html", "lang")]
    await survey.choose(f"[value=bottom-{hand}]")
    await survey.look(f"{hand} hand")
    await table.under_more("pause")
    await table.has("status", "paused")
    await survey.look("paused", axe=True)
    await table.deal_and_reach(QUICK, QUICK_LINE, bot)
    await survey.look("won")


async def test_the_gentler_ways_and_the_card_count_fit(survey, bot):
    table, page = survey.table, survey.page
    await table.choose_way("relaxed", "warn", "open_pyramid")
    await table.open("/")
    await survey.press("[name=card_count]")
    await expect(page.locator("#settings .saving p")).not_to_be_empty()
    await survey.look()
    await survey.look_in_dialog("[data-opens=ways]")
    await table.deal(TRAP)
    await survey.press(*(f"[data-slot={slot}]" for slot in TRAP_MOVE.split("+")))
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
    await survey.choose("[value=bottom-right]")
    await survey.look("right hand")
    await table.deal_and_reach(QUICK, QUICK_LINE, bot)
    await survey.look("won")
    await survey.visit("/me/")
    await table.open("/learn/")
    await survey.look()


async def test_a_classic_board_fits(survey, bot):
    table = survey.table
    await open_at(table, bot)
    await survey.look(axe=True)
    await survey.look_in_dialog("[data-opens=help-classic]", axe=True)
    await open_at(table, bot, ALL_PASSES)
    await survey.look("after the last pass", axe=True)
    hand = {"da": "left", "en": "right"}[await survey.page.get_attribute("html", "lang")]
    await survey.choose(f"[value=bottom-{hand}]")
    await survey.look(f"{hand} hand")
    await open_at(table, bot, LINE)
    await survey.look("won")
