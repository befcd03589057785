import pytest
from playwright.async_api import expect

from game import free_play
from game.engine.deal import Deal
from game.engine.rules import CLASSIC
from players.models import Player
from storage.threads import in_thread
from tests.support.classic import PASS, open_at
from tests.support.deals import QUICK, QUICK_LINE, WINNABLE

pytestmark = pytest.mark.slow


def deal_classic():
    return free_play.new_game(Player.objects.get(), Deal.parse(QUICK), rules=CLASSIC)


async def test_the_classic_figures_and_a_classic_challenge_fit(survey, bot):
    await survey.table.post("/settings/", changed="sound")
    game = await in_thread(deal_classic)
    await survey.table.have_played(game.socket_path, QUICK_LINE, bot)
    await survey.visit(challenge := f"/challenge/{game.key}/", "/me/", axe=True)
    assert await survey.page.locator("[data-figures=classic] dd").count() == 4
    await survey.page.goto("/robots.txt")
    await survey.page.context.clear_cookies()
    await survey.visit(challenge, axe=True)


async def test_a_classic_review_fits(survey, bot):
    page = survey.page
    await open_at(survey.table, bot, [*PASS[:13], "give-up"], WINNABLE[2]["deal"])
    await page.goto(f"{page.url}review/")
    await expect(page.locator("#to-analysis b")).to_be_attached()  # Its par.
    await expect(page.locator("#review .mistake")).to_be_visible()
    await survey.look(axe=True)
