import asyncio
import re
from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from tests.support.deals import QUICK, QUICK_LINE
from tests.support.markup import invitation_in

FORGET_SHARING = """() => {
    delete navigator.share, delete navigator.clipboard, delete window.shared;
    getSelection().empty();
    document.querySelector(".share [role=status]").replaceChildren();
}"""


async def test_a_guest_joins_by_the_link_and_their_win_is_seen_live_by_members_only(
    new_table, new_bot
):
    owner, joiner = await new_table(), await new_table()
    club, invitation = await owner.have_club("Familien Ås", "Mormor")
    await owner.page.goto(club)
    await joiner.post(invitation, nickname="Lille Bo")
    await joiner.have_begun_daily(QUICK_LINE[:-1], new_bot())
    await joiner.open("/daily/")
    await expect(owner.page.locator("tr:has([data-playing])")).to_contain_text("Lille Bo")
    owners_start = await owner.page.context.new_page()
    await owners_start.goto("/daily/")
    await expect(owners_start.locator("#club-today")).to_contain_text("Ingen har spillet endnu")
    await joiner.play(QUICK_LINE[-1:])
    await expect(owner.page.locator('[data-rank="1"][data-moves="16"]')).to_contain_text("Lille Bo")
    await expect(owner.page.locator('[data-points="20"]')).to_contain_text("Lille Bo")
    await expect(joiner.page.locator(".days-in-a-row:visible b")).to_have_text("1")
    await expect(owners_start.locator("#club-today tr")).to_contain_text("Lille Bo")
    await expect(owners_start.locator("[data-to-beat]")).to_be_visible()
    await owners_start.close()

    for_a_stranger = await asyncio.to_thread(new_bot().get, urlsplit(club).path)
    assert (for_a_stranger.status_code, "Familien" in for_a_stranger.text) == (404, False)


@pytest.mark.slow
async def test_a_result_is_shared_by_whatever_the_browser_has(table, site, bot):
    keep = "async (given) => { window.shared = given.text ?? given }"
    receipts = {
        f"navigator.share = {keep}": "Delt. ",
        "navigator.share = () => Promise.reject(new Error())": ".*markeret.*",
        f"navigator.clipboard = {{ writeText: {keep} }}": "Kopieret.*",
        "navigator.clipboard = { writeText: () => Promise.reject() }": ".*markeret.*",
        "": ".*markeret.*",
    }
    await table.run_first("delete Navigator.prototype.share; delete Navigator.prototype.clipboard")
    await table.have_begun_daily(QUICK_LINE[:-1], bot)
    await table.open("/daily/")
    await table.play(QUICK_LINE[-1:])
    await expect(table.page.locator("[data-trophy-news]")).to_be_visible()  # The last to come.
    for means, receipt in receipts.items():
        await table.page.evaluate(f"{means}; 0")
        await table.action("share").click()
        status = re.compile(f"^{receipt}Linket virker kun på denne computer.$")
        await expect(table.page.locator(".share [role=status]")).to_have_text(status)
        text = await table.page.evaluate("window.shared ?? String(getSelection())")
        assert re.search(f"16 træk\n{site.url}/daily/result/[0-9a-f]+/$", text)
        await table.page.evaluate(FORGET_SHARING)


@pytest.mark.slow
async def test_a_member_who_came_by_code_is_invited_without_their_board_moving(new_table):
    owner, member = await new_table(), await new_table((320, 568), has_touch=True)
    club, _ = await owner.have_club("Kontoret", "Chefen")
    await owner.page.goto(club)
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

    await owner.page.goto(club)
    await owner.action("create-tournament").click()
    await call.get_by_role("link", name="Til turnering").tap()
    await expect(owner.page.locator("race-screen [data-member]")).to_have_count(1)


async def test_the_settings_keep_what_is_being_typed_and_a_deleted_club_leaves_the_history(
    table, new_bot
):
    owner, page = new_bot(), table.page
    club = await asyncio.to_thread(owner.post, "/clubs/", name="Kontoret", nickname="Chefen")
    await table.post(invitation_in(club.text), nickname="Bo")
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
    await table.follow(name, "Enter")
    await expect(page.locator("h1")).to_have_text("Køkkenet")
    await expect(page.locator("#club-tables")).to_contain_text("Bodil")

    await expect(page.locator("live-region")).to_have_attribute("data-live", "true")
    await table.post(f"{club.url.path}delete/")  # In another tab.
    await expect(table.action("create-club")).to_be_visible()
    history = await table.devtools("Page.getNavigationHistory")
    assert club.url not in [entry["url"] for entry in history["entries"]]
