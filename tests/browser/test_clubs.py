import asyncio
import re
from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from leaderboard.dailies import days
from storage.threads import in_thread
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.markup import invitation_in
from tests.support.results import backdate
from tests.support.visitors import deal_daily


async def begin_daily(table):
    await in_thread(deal_daily, days.today())
    await table.start_daily()
    await in_thread(backdate, 60)
    await table.open("/daily/")


async def test_a_guest_joins_by_the_link_and_their_win_is_seen_live_by_members_only(
    new_table, new_bot
):
    owner, joiner = await new_table(), await new_table()
    invitation = await owner.make_club("Familien Ås", "Mormor")
    await joiner.page.goto(invitation)
    await joiner.page.fill("[name=nickname]", "Lille Bo")
    await joiner.action("join").click()
    await expect(joiner.page.locator("h1")).to_have_text("Familien Ås")
    await begin_daily(joiner)
    await expect(owner.page.locator("tr:has([data-playing])")).to_contain_text("Lille Bo")
    owners_start = await owner.page.context.new_page()
    await owners_start.goto("/daily/")
    await expect(owners_start.locator("#club-today")).to_contain_text("Ingen har spillet endnu")
    path = await joiner.board.get_attribute("data-socket")
    await joiner.have_played(path, QUICK_LINE[:-1], new_bot())
    await joiner.has_moves(len(QUICK_LINE) - 1)
    await joiner.play(QUICK_LINE[-1:])
    await expect(owner.page.locator('[data-rank="1"][data-moves="16"]')).to_contain_text("Lille Bo")
    await expect(owner.page.locator('[data-points="20"]')).to_contain_text("Lille Bo")
    await expect(joiner.page.locator(".days-in-a-row:visible b")).to_have_text("1")
    await expect(owners_start.locator("#club-today tr")).to_contain_text("Lille Bo")
    await expect(owners_start.locator("[data-to-beat]")).to_be_visible()
    await owners_start.close()

    for_a_stranger = await asyncio.to_thread(new_bot().get, urlsplit(owner.page.url).path)
    assert (for_a_stranger.status_code, "Familien" in for_a_stranger.text) == (404, False)


@pytest.mark.slow
async def test_a_result_is_shared_by_whatever_the_browser_has(table, site):
    keep = "async (given) => { window.shared = given.text ?? given }"
    receipts = {
        f"navigator.share = {keep}": "Delt. ",
        "navigator.share = () => Promise.reject(new Error())": ".*markeret.*",
        f"navigator.clipboard = {{ writeText: {keep} }}": "Kopieret.*",
        "navigator.clipboard = { writeText: () => Promise.reject() }": ".*markeret.*",
        "": ".*markeret.*",
    }
    await table.run_first("delete Navigator.prototype.share; delete Navigator.prototype.clipboard")
    await begin_daily(table)
    await table.play(QUICK_LINE)
    for means, receipt in receipts.items():
        await table.page.evaluate(f"{means}; 0")
        await table.action("share").click()
        status = re.compile(f"^{receipt}Linket virker kun på denne computer.$")
        await expect(table.page.locator(".share [role=status]")).to_have_text(status)
        text = await table.page.evaluate("window.shared ?? String(getSelection())")
        assert text.endswith(f"16 træk\n{site.url}/daily/{days.today()}/")
        await table.open("/daily/")


async def test_a_club_that_is_deleted_leaves_the_screen_and_the_history(table):
    await table.make_club("Familien Ås", "Mormor")
    await expect(table.page.locator("live-region")).to_have_attribute("data-live", "true")
    club = table.page.url
    other_tab = await table.page.context.new_page()
    await other_tab.goto(f"{club}manage/")
    await other_tab.get_by_role("button", name="Slet klubben").click()
    await expect(other_tab.locator("h1")).to_have_text("Vil du slette »Familien Ås«?")
    await other_tab.get_by_role("button", name="Slet klubben").click()
    await expect(table.action("create-club")).to_be_visible()
    history = await table.devtools("Page.getNavigationHistory")
    assert club not in [entry["url"] for entry in history["entries"]]


@pytest.mark.slow
async def test_a_member_who_came_by_code_is_invited_without_their_board_moving(new_table):
    owner, member = await new_table(), await new_table((320, 568), has_touch=True)
    await owner.make_club("Kontoret", "Chefen")
    code = await owner.page.locator("[data-code]").inner_text()
    await member.page.goto("/clubs/")
    await member.page.fill("[name=code]", code.lower())
    await member.follow(member.action("find-club"))
    await member.follow(member.action("join"))
    await member.deal(QUICK)
    await expect(member.page.locator("club-call")).to_have_attribute("data-listening", "true")
    call, board = member.page.locator("[data-call]"), await member.board.bounding_box()

    await owner.follow(owner.action("create-race"))
    await expect(call).to_contain_text("Kontoret")
    assert await member.board.bounding_box() == board
    await member.play(QUICK_LINE[:2], member.tapping)
    await call.get_by_role("button").tap()
    await expect(call).to_be_hidden()
    await member.page.reload()
    await expect(call).to_have_attribute("hidden", "")

    await owner.page.goto("/clubs/")
    await owner.follow(owner.page.get_by_role("link", name="Kontoret"))
    await owner.action("create-tournament").click()
    await call.get_by_role("link", name="Til turnering").tap()
    await expect(owner.page.locator("race-screen [data-member]")).to_have_count(1)


async def test_the_settings_follow_the_club_and_keep_what_is_being_typed(table, new_bot):
    owner, page = new_bot(), table.page
    club = await asyncio.to_thread(owner.post, "/clubs/", name="Kontoret", nickname="Chefen")
    await page.goto(invitation_in(club.text))
    await page.fill("[name=nickname]", "Bo")
    await table.follow(table.action("join"))
    await page.goto(f"{club.url.path}manage/")
    name, nickname = page.locator("[name=name]"), page.locator("[name=nickname]")
    await expect(name).to_be_hidden()
    await nickname.fill("Bodil")
    await asyncio.to_thread(owner.post, f"{club.url.path}manage/", name="Kantinen")
    await asyncio.to_thread(owner.post, f"{club.url.path}leave/")
    await expect(name).to_be_visible()
    await expect(name).to_have_value("Kantinen")
    await expect(nickname).to_be_focused()
    await name.fill("Køkkenet")
    await table.follow(table.action("save"))
    await expect(page.locator("h1")).to_have_text("Køkkenet")
    await expect(page.locator("#club-tables")).to_contain_text("Bodil")
