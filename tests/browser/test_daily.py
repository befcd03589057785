import re
from datetime import datetime

import pytest
from playwright.async_api import expect

from game.solver.hints import winning_line
from leaderboard.dailies import days
from leaderboard.models import Daily
from storage.threads import in_thread
from tests.support.deals import QUICK_LINE, dealt
from tests.support.results import backdate
from tests.support.visitors import deal_daily


async def test_two_guests_get_the_same_daily_and_one_sees_the_others_win_arrive(new_table, bot):
    winner, watcher = await new_table(animated=True), await new_table(locale="en-GB")
    await winner.start_daily()
    await watcher.start_daily()
    assert await watcher.cards() == await winner.cards()
    await watcher.page.goto("/leaderboard/")
    await expect(watcher.page.locator("#playing-now")).to_have_text("1 is playing now")
    await watcher.page.evaluate("window.neverReloaded = true")

    daily = await in_thread(Daily.objects.get)
    line = [str(move) for move in winning_line(dealt(daily.deal))]
    await in_thread(backdate, len(line) * 0.2)  # Or it would be held back as too fast.
    await winner.have_played(await winner.board.get_attribute("data-socket"), line[:-3], bot)
    await winner.open("/daily/")
    dot = winner.page.get_by_role("img", name="Ikke spillet endnu")
    await expect(dot).to_be_visible()
    await winner.play(line[-3:], by=winner.dragging)

    await winner.is_won()
    await expect(dot).to_be_hidden()
    own = winner.page.locator('[data-me][data-rank="1"]')
    row = watcher.page.locator("[data-rank]:not([data-me])")
    await expect(row).to_have_attribute("data-moves", str(len(line)))
    await expect(row).to_have_attribute("data-ms", await own.get_attribute("data-ms"))
    assert await watcher.page.evaluate("window.neverReloaded")

    await winner.page.goto("/settings/")
    await expect(dot).to_be_hidden()
    await winner.page.locator("day-turn").evaluate("midnight => { midnight.dataset.left = -9000 }")
    await expect(dot).to_be_visible()


@pytest.mark.slow
async def test_a_guest_signs_up_mid_game_and_finishes_in_a_second_browser(new_table):
    await in_thread(deal_daily, days.today())
    laptop, tablet = await new_table(), await new_table()
    await laptop.start_daily()
    await laptop.play(QUICK_LINE[:5])
    await laptop.follow(laptop.page.get_by_role("link", name="Log ind"))
    await laptop.follow(laptop.page.get_by_role("link", name="Opret en konto"))
    await laptop.enter_account("Bjørn Ås", signing_up=True)
    await laptop.connected()
    await laptop.play(QUICK_LINE[5:8])

    await in_thread(backdate, 60)
    await tablet.open("/")
    await tablet.follow(tablet.page.get_by_role("link", name="Log ind"))
    await tablet.enter_account("BJØRN ÅS", signing_up=False)
    await tablet.open("/daily/")
    await tablet.play(QUICK_LINE[8:])
    await laptop.is_won()
    await tablet.page.goto("/leaderboard/")
    await expect(tablet.page.locator("[data-rank]")).to_have_text([re.compile("Bjørn Ås")])
    await expect(tablet.page.locator("[data-me]")).to_have_attribute("data-moves", "16")


async def test_the_browsers_clock_and_zone_change_nothing(new_table, bot):
    await in_thread(deal_daily, days.today())
    table = await new_table(timezone_id="Pacific/Kiritimati")
    await table.page.clock.set_system_time(datetime.fromisoformat("2031-01-01T00:00+00:00"))
    await table.start_daily()
    await in_thread(backdate, 120)
    await table.have_played(await table.board.get_attribute("data-socket"), QUICK_LINE[:-1], bot)
    await table.open("/daily/")
    await table.page.clock.set_system_time(datetime.fromisoformat("2001-01-01T00:00+00:00"))
    await table.play(QUICK_LINE[-1:])
    assert 120_000 < int(await table.page.locator("[data-me]").get_attribute("data-ms")) < 240_000
    await table.follow(table.page.get_by_role("link", name="Analyse"))
    left = int(await table.page.locator("count-down").get_attribute("data-left"))
    assert abs(left - days.ms_until_next()) < 60_000
    assert (await in_thread(Daily.objects.get)).day == days.today()


async def test_logging_out_in_one_tab_takes_the_game_from_the_other(table):
    await table.page.goto("/accounts/signup/")
    await table.enter_account("Inge", signing_up=True)
    await table.start_daily()
    other = await table.page.context.new_page()
    await other.goto("/accounts/logout/")
    await other.get_by_role("button", name="Log ud").click()
    await expect(table.page.get_by_text("logget ud, så spillet blev lukket")).to_be_visible()
