import re

import pytest
from playwright.async_api import expect

from game.engine.deal import Deal
from game.engine.position import Position
from game.models import Game
from game.solver.hints import winning_line
from storage.threads import in_thread
from tests.browser.fit import faults_of
from tests.browser.test_result import PHONE, WORDS_IN_SIGHT
from tests.support.deals import QUICK_LINE

pytestmark = pytest.mark.slow


def line_of(path):
    deal = Game.objects.get(key=path.split("/")[-2]).deal
    return [str(move) for move in winning_line(Position.dealt(Deal.parse(deal)))]


async def is_calm(table):
    await expect(table.page.locator(".result .button.large")).to_have_count(1)
    await expect(table.page.locator(".result .button.large")).to_be_in_viewport(ratio=1)
    words = await table.page.evaluate(WORDS_IN_SIGHT)
    assert len(words) <= 50, words
    assert await faults_of(table.page, [PHONE]) == []


@pytest.mark.parametrize("locale", ["da-DK", "en"])
async def test_a_copied_line_takes_no_place_until_three_fresh_wins_have_its_pace(
    new_table, new_bot, locale
):
    hinted, quick = await new_table(), await new_table(PHONE, locale=locale)
    await hinted.have_begun_daily([], new_bot())
    await hinted.open("/daily/")
    await hinted.win_by_hints(new_bot())
    await hinted.page.goto("/leaderboard/")

    await quick.post("/settings/", changed="one_tap", one_tap="on")
    await quick.choose_way("relaxed", "open_pyramid")
    await quick.have_begun_daily(QUICK_LINE, new_bot(), seconds_ago=14)
    await quick.open("/daily/")
    await expect(quick.page.locator('[data-proof="0"]')).to_be_visible()
    await expect(quick.page.locator("#own-rank")).to_have_text("1")
    await expect(quick.page.locator("[data-trophy-news]")).to_be_visible()
    for each in ("[data-medal]", "[data-streak]", "[data-action=share]"):
        await expect(quick.page.locator(each)).to_be_in_viewport(ratio=1)
    await is_calm(quick)

    their_list = await quick.page.context.new_page()
    await their_list.goto("/leaderboard/")
    first = '[data-rank="1"][data-confirmed]'
    await expect(their_list.locator("[data-me][data-provisional]")).to_be_visible()
    await expect(hinted.page.locator("[data-provisional]")).to_be_visible()
    await expect(hinted.page.locator(f"{first}[data-me]")).to_be_visible()

    for verdict in ("counted", "counted", "earned"):
        async with quick.page.expect_navigation():
            await quick.action("earn").dblclick()
        await quick.connected()
        await expect(quick.board.locator(".notices")).to_contain_text(re.compile(r"\ss .*\. \w"))
        path = await quick.board.get_attribute("data-socket")
        *line, last = await in_thread(line_of, path)
        await quick.have_played(path, line, new_bot())
        await quick.has_moves(len(line))
        await quick.play([last])
        await expect(quick.page.locator(f'[data-counted="{verdict}"]')).to_be_visible()
        await is_calm(quick)

    await expect(quick.page.locator("[data-counted] b")).to_contain_text(" 1!")
    assert await in_thread(Game.objects.filter(is_fresh=True).count) == 3
    await expect(their_list.locator(f"{first}[data-me]")).to_be_visible()
    await expect(hinted.page.locator('[data-rank="2"][data-me]')).to_be_visible()
    await expect(hinted.page.locator(f"{first}:not([data-me])")).to_be_visible()
    await their_list.close()
