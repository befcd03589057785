import asyncio
import re
from datetime import datetime

import pytest
from playwright.async_api import expect

from leaderboard.dailies import days
from storage.threads import in_thread
from tests.support.deals import QUICK_LINE
from tests.support.results import store_results, win_in
from tests.support.waiting import eventually


async def test_a_win_arrives_live_with_the_servers_time_whatever_the_browsers_clock(
    new_table, new_bot
):
    winner = await new_table(timezone_id="Pacific/Kiritimati")
    watcher = await new_table(locale="en")
    await winner.page.clock.set_system_time(datetime.fromisoformat("2031-01-01T00:00+00:00"))
    await winner.have_begun_daily(QUICK_LINE[:-2], new_bot(), seconds_ago=120)
    await winner.open("/daily/")
    await watcher.page.goto("/leaderboard/")
    await expect(watcher.page.locator("#playing-now")).to_have_text("1 is playing now")
    await watcher.page.evaluate("window.neverReloaded = true")

    dot = winner.page.get_by_role("img", name="Ikke spillet endnu")
    await expect(dot).to_be_visible()
    await winner.page.clock.set_system_time(datetime.fromisoformat("2001-01-01T00:00+00:00"))
    await winner.play(QUICK_LINE[-2:], by=winner.dragging)
    await winner.is_won()
    await expect(dot).to_be_hidden()
    ms = await winner.page.locator('[data-me][data-rank="1"]').get_attribute("data-ms")
    assert 120_000 < int(ms) < 240_000
    row = watcher.page.locator("[data-rank]:not([data-me])")
    await expect(row).to_have_attribute("data-moves", "16")
    await expect(row).to_have_attribute("data-ms", ms)
    assert await watcher.page.evaluate("window.neverReloaded")

    await winner.follow(winner.page.get_by_role("link", name="Analyse"))
    left = int(await winner.page.locator("count-down").get_attribute("data-left"))
    assert abs(left - days.ms_until_next()) < 60_000
    await expect(dot).to_be_hidden()
    await winner.page.locator("day-turn").evaluate("midnight => { midnight.dataset.left = -9000 }")
    await expect(dot).to_be_visible()

    # From further down, a win that leaves the page as it is sends only one's new rank.
    await in_thread(store_results, days.today(), [(1000, 60)] * 55)
    frames, own = [], winner.page.locator("#own-standing [data-me][data-confirmed]")
    winner.page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda n: frames.append(n))
    )
    await winner.page.goto("/leaderboard/")
    await asyncio.to_thread(eventually, lambda: any('data-rank="56"' in each for each in frames))
    await expect(own.locator(".rank")).to_have_text("56")
    await in_thread(win_in, new_bot(), 60)
    await expect(own.locator(".rank span")).to_have_text("57")
    await expect(own).to_have_attribute("data-rank", "57")
    assert any('data-ranks="57"' in each for each in frames)


@pytest.mark.slow
async def test_a_guest_signs_up_mid_game_and_finishes_in_a_second_browser(new_table, new_bot):
    laptop, tablet = await new_table(), await new_table()
    await laptop.have_begun_daily(QUICK_LINE[:6], new_bot())
    await laptop.open("/daily/")
    await laptop.follow(laptop.page.get_by_role("link", name="Log ind"))
    await laptop.follow(laptop.page.get_by_role("link", name="Opret en konto"))
    await laptop.enter_account("Bjørn Ås", signing_up=True)
    await laptop.connected()
    await laptop.play(QUICK_LINE[6:8])
    path = await laptop.board.get_attribute("data-socket")
    await laptop.have_played(path, QUICK_LINE[8:-2], new_bot())

    await tablet.open("/")
    await tablet.follow(tablet.page.get_by_role("link", name="Log ind"))
    await tablet.enter_account("BJØRN ÅS", signing_up=False)
    await tablet.open("/daily/")
    await tablet.play(QUICK_LINE[-2:])
    await laptop.is_won()
    await tablet.page.goto("/leaderboard/")
    await expect(tablet.page.locator("[data-rank]")).to_have_text([re.compile("Bjørn Ås")])
    await expect(tablet.page.locator("[data-me]")).to_have_attribute("data-moves", "16")
