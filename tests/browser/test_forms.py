"""Clumsy hands on forms. tests/site/test_every_form.py holds each route to the same."""

import asyncio
import re
from urllib.parse import urljoin

import pytest
from playwright.async_api import expect

from game.models import Game
from leaderboard.clubs.models import Club, Member
from storage.threads import in_thread
from tests.support.bot import PASSWORD
from tests.support.deals import QUICK
from tests.support.markup import invitation_in


async def slow_down(table):
    conditions = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    await table.devtools("Network.enable")
    await table.devtools("Network.emulateNetworkConditions", latency=400, **conditions)


async def tap_twice(table, button, apart_s):
    await button.scroll_into_view_if_needed()
    box = await button.bounding_box()
    at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "button": "left"}
    for pause_s in (apart_s, 0):
        for kind in ("mousePressed", "mouseReleased"):
            await table.devtools("Input.dispatchMouseEvent", type=kind, clickCount=1, **at)
        await asyncio.sleep(pause_s)


@pytest.mark.parametrize("scripts", [True, False])
async def test_a_double_click_on_sign_up_ends_logged_in_with_the_games(new_table, bot, scripts):
    table = await new_table(locale="en", **({} if scripts else {"java_script_enabled": False}))
    await table.have_dealt(QUICK, [], bot)
    await table.page.goto("/accounts/signup/?next=/me/")
    await table.page.fill("[name=username]", "Inge")
    for field in await table.page.locator("[type=password]").all():
        await field.fill(PASSWORD)
    await slow_down(table)
    await tap_twice(table, table.page.get_by_role("button", name="Create the account"), 0.15)
    await expect(table.page.locator(".colophon b")).to_have_text("Inge")
    assert await in_thread(lambda: Game.objects.get().player.username) == "inge"


@pytest.mark.goes_back
async def test_a_club_is_made_once_by_a_double_tap_and_by_back(table):
    await table.page.goto("/clubs/")
    await table.page.fill("[name=name]", "Kontoret")
    await slow_down(table)
    await tap_twice(table, table.action("create-club"), 0.15)
    await expect(table.page.locator(".notices")).to_contain_text("Klubben er oprettet")
    await table.go_back()
    await table.action("create-club").click()
    await expect(table.page.locator("h1")).to_have_text("Kontoret")
    assert await in_thread(Club.objects.count) == 1


@pytest.mark.goes_back
async def test_a_name_that_was_saved_can_be_corrected_after_back(table):
    page = table.page
    await page.goto("/accounts/name/")
    field = page.locator("main input[type=text]")
    for name in ("Igne", "Inge"):
        await field.fill(name)
        await field.press("Enter")
        await expect(page.locator(".notices")).to_contain_text(name)
        await page.go_back(wait_until="commit")
        await expect(page.locator(".colophon b")).to_contain_text(name)
        await page.wait_for_load_state()


@pytest.mark.goes_back
async def test_a_button_pressed_again_after_back_is_meant_again(table):
    await table.page.goto("/race/")
    rooms = set()
    for _ in range(2):
        await table.action("create-race").click()
        await table.page.wait_for_url(re.compile(r"/race/\w+/"))
        rooms.add(table.page.url)
        await table.go_back()
    assert len(rooms) == 2


@pytest.mark.goes_back
async def test_a_form_with_the_same_text_is_meant_again_after_back(table, bot):
    page = await asyncio.to_thread(bot.post, "/clubs/", name="Kontoret", nickname="Chefen")
    await table.page.goto(invitation_in(page.text))
    await table.follow(table.action("join"))
    await expect(table.page.locator("#club-tables")).to_be_visible()
    await table.page.evaluate("history.back()")
    await expect(table.action("join")).to_be_visible()
    await table.page.wait_for_function("() => document.readyState === 'complete'")
    await in_thread(lambda: Member.objects.last().delete())
    await table.follow(table.action("join"))
    await expect(table.page.locator("#club-tables")).to_be_visible()
    assert await in_thread(Member.objects.count) == 2
    for expected in ("WebSocket", "Back-Forward"):
        table.forgive(expected)


async def test_remove_asks_first_takes_one_member_and_open_pages_follow(new_table, new_bot):
    owner = await new_table(locale="en")
    page, (club, invitation) = owner.page, await owner.have_club("Kontoret", "Chefen")
    await page.goto(f"{club}manage/")
    for nickname in ("Bo", "Ib"):
        await asyncio.to_thread(new_bot().post, invitation, nickname=nickname)
    await expect(page.get_by_role("button", name="Remove Ib")).to_be_visible()
    await tap_twice(owner, page.get_by_role("button", name="Remove Bo"), 0.15)
    await expect(page.locator("h1")).to_have_text("Remove Bo from “Kontoret”?")
    assert await in_thread(Member.objects.count) == 3
    await owner.follow(page.get_by_role("button", name="Remove Bo"))
    await expect(page.locator(".notices")).to_have_text("Bo has been removed.")
    await expect(page.locator(".rows li")).to_have_count(2)

    await page.goto(club)
    await owner.post(f"{club}manage/", name="Kantinen")  # In another tab.
    await expect(page).to_have_title("Kantinen · Pyramidekabale")
    await expect(page.locator("h1")).to_have_text("Kantinen")
    renewed = invitation_in(await (await owner.post(f"{club}renew/")).text())
    assert renewed != invitation
    await expect(page.locator("a[data-invite]")).to_have_attribute("href", urljoin(club, renewed))
    await expect(page.locator("#link")).to_have_value(urljoin(club, renewed))
