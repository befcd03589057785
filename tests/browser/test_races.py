import asyncio

import pytest
from playwright.async_api import expect

from races.models import Race
from storage.threads import in_thread
from tests.browser.axe import audit
from tests.browser.test_effects import SPY
from tests.browser.test_second_tap import STOP_THE_GUARDS_CLOCK
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.races import shortest_win, store_race

ROWS = "rows => rows.map(({ dataset: d }) => [d.rank, d.ms, d.moves])"


async def everybody(tables, do):
    return await asyncio.gather(*map(do, tables))


async def is_racing(table):
    await table.has("status", "playing")
    await table.connected()


async def finish(table, line, bot):
    """Leaves the last two moves to the page."""
    moves = int(await table.board.get_attribute("data-moves"))
    await table.have_played(await table.board.get_attribute("data-socket"), line[:-2], bot)
    await table.has_moves(moves + len(line) - 2)
    await table.play(line[-2:])


async def fits(table):
    return await table.page.evaluate(
        """() => document.documentElement.scrollHeight <= innerHeight
            && document.documentElement.scrollWidth <= innerWidth"""
    )


@pytest.mark.slow
async def test_three_race_one_reloads_all_see_the_same_podium_and_then_a_rematch(
    new_table, new_bot
):
    tables = host, phone, sideways = [
        await new_table(animated=True),
        await new_table((320, 568)),
        await new_table((568, 320), locale="en-GB", color_scheme="dark"),
    ]
    await host.make_room("create-race")
    await expect(host.page.locator("[data-member]")).to_have_count(1)
    await phone.page.goto(host.page.url)
    await phone.page.fill("[name=nickname]", "Mormor")
    await phone.action("join").click()
    await sideways.page.goto("/race/")
    await sideways.page.fill("#code", (await host.page.inner_text("[data-code]")).lower())
    await sideways.page.keyboard.press("Enter")
    await expect(host.page.locator("[data-member]")).to_have_count(3)
    await expect(host.page.locator("[data-member]", has_text="Mormor")).to_be_visible()
    await in_thread(store_race)  # A short deal. The rematch is dealt and counted down for real.
    await everybody(tables, is_racing)

    assert await everybody(tables, fits) == [True] * 3
    assert (await phone.slot("p21").bounding_box())["width"] > 40
    await audit(phone)
    await phone.play(QUICK_LINE[:3])
    await expect(host.page.locator("[data-rival]", has_text="Mormor")).to_contain_text("3 træk")
    before = await phone.cards()
    await phone.page.reload()
    await is_racing(phone)
    assert await phone.cards() == before
    await host.under_more("giving-up")
    await host.page.locator("#giving-up .dialog-head button").click()  # A form that stays here.
    await finish(host, QUICK_LINE, new_bot())
    assert await host.board.get_attribute("data-celebrating") is None
    await expect(host.page.locator("[data-rank][data-me]")).to_be_visible()
    await expect(phone.page.locator('[data-rank="1"][data-moves="16"]')).to_be_visible()
    await finish(phone, QUICK_LINE[3:], new_bot())
    await finish(sideways, ["draw", *QUICK_LINE], new_bot())

    await everybody(tables, lambda table: expect(table.page.locator(".podium")).to_be_visible())
    rows = await everybody(tables, lambda t: t.page.locator("[data-rank]").evaluate_all(ROWS))
    assert rows[0] == rows[1] == rows[2]
    assert [moves for *_, moves in rows[0]] == ["16", "16", "17"]
    own = await everybody(tables, lambda t: t.page.locator("[data-me]").get_attribute("data-rank"))
    assert own == ["1", "2", "3"]
    await audit(sideways)
    await phone.page.get_by_label("Flot spillet").click()
    await expect(host.page.locator("#room-reactions")).to_have_text("👏 Mormor")

    await everybody((host, phone), lambda table: table.action("ready").dblclick(delay=100))
    replay = phone.page.locator("[data-rank='1'] a")
    await phone.follow(replay)  # And is called back from it.
    await expect(phone.page.locator("race-call")).to_have_attribute("data-connected", "true")
    assert await fits(phone)
    await sideways.action("ready").press("Enter")
    await everybody(tables, is_racing)
    cards = await everybody(tables, lambda table: table.cards())
    assert cards[0] == cards[1] == cards[2]
    assert [cards[0][f"p{place}"] for place in range(21, 28)] != QUICK.split()[21:28]
    await sideways.page.keyboard.press("d")
    await sideways.has_moves(1)


@pytest.mark.slow
async def test_alone_on_a_new_site_a_guest_wins_a_rated_race_and_then_leaves_one(new_table, bot):
    table = await new_table((320, 568))
    page, change = table.page, table.page.locator("[data-rating-change]")
    await table.make_room("quick-race")
    await expect(table.action("computer")).to_be_visible()
    await is_racing(table)
    await expect(page.locator("[data-rival][data-computer]")).to_contain_text("Bastet (computer)")
    await expect(table.board.locator("[data-rated]")).to_be_visible()
    assert await fits(table)
    line = await in_thread(lambda: shortest_win(Race.objects.get().deal))
    await table.have_played(await table.board.get_attribute("data-socket"), line, bot)
    await expect(change).to_have_text("Din rating 1735 +235")
    await expect(page.locator('[data-rank="2"][data-computer]')).to_be_visible()
    await audit(table)

    await table.action("computer").dblclick(delay=100)
    await is_racing(table)
    await table.under_more("giving-up")
    await expect(page.get_by_text("Det tæller som et nederlag")).to_be_visible()
    await page.locator('[data-do="give-up"]').click()
    await expect(change).to_contain_text("−")
    await page.goto("/me/")
    assert int(await page.locator("[data-rating]").get_attribute("data-rating")) < 1735
    assert await in_thread(Race.objects.count) == 2
    await audit(table)


async def test_a_double_tap_adds_one_computer_although_the_buttons_move(table):
    await table.run_first(STOP_THE_GUARDS_CLOCK)
    await table.page.goto((await table.post("/race/")).url)
    await expect(table.page.locator(".lounge")).to_have_attribute("data-connected", "true")
    await table.page.locator("summary", has_text="Tilføj en computer").press("Enter")
    await table.page.locator("[value=add-5]").dblclick(delay=200)
    await table.page.locator("[value=add-8]").press("Enter")
    await expect(table.page.locator("[data-computer] th")).to_contain_text(["Anubis", "Thot"])
    await expect(table.page.locator("[data-computer]")).to_have_count(2)


async def test_a_tab_in_the_background_says_that_a_rival_has_come(table, bot):
    page, hide = table.page, "Object.defineProperty(document, 'hidden', { get: () => true })"
    await table.run_first(SPY)
    await page.goto((await table.post("/race/quick/", person="")).url)
    await expect(page.locator(".lounge")).to_have_attribute("data-connected", "true")
    title = await page.title()
    await page.evaluate(f"{hide}; document.documentElement.dataset.sound = 'on'")
    await asyncio.to_thread(bot.post, "/race/quick/")
    await expect(page).to_have_title("🔔 Kapløbet begynder!")
    await page.wait_for_function("() => notes.length")
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await expect(page).to_have_title(title)


@pytest.mark.goes_back
async def test_a_failed_button_says_so_and_a_room_that_was_left_works_after_back(table):
    await table.page.goto((await table.post("/race/")).url)
    await expect(table.page.locator(".lounge")).to_have_attribute("data-connected", "true")
    room = table.page.url
    await table.page.context.set_offline(True)
    await table.action("ready").click()
    await expect(table.page.locator("#room-notice")).to_contain_text("Prøv igen")
    await table.page.context.set_offline(False)
    await table.page.get_by_text("Forlad rummet").click()
    await expect(table.action("create-race")).to_be_visible()
    await table.page.evaluate("history.back()")
    await expect(table.page).to_have_url(room)
    await expect(table.page.locator(".lounge")).to_have_attribute("data-connected", "true")
    await table.action("ready").click()
    await expect(table.page.locator("[data-member][data-ready]")).to_have_count(1)
    for expected in ("ERR_INTERNET_DISCONNECTED", "htmx:", "WebSocket", "Back-Forward"):
        table.forgive(expected)


@pytest.mark.goes_back
async def test_leaving_is_one_step_of_history_when_the_push_outruns_the_form(table):
    await table.page.goto("/race/")
    async with table.page.expect_websocket() as opening:
        await table.action("create-race").click()
    await expect(table.page.locator(".lounge")).to_have_attribute("data-connected", "true")
    room, pushed_out = table.page.url, asyncio.Event()
    (await opening.value).on("close", lambda _: pushed_out.set())

    async def answer_after_the_push(route):
        response = await route.fetch(max_redirects=0)
        await pushed_out.wait()
        await route.fulfill(response=response)

    await table.page.route("**/leave/", answer_after_the_push)
    await table.page.get_by_text("Forlad rummet").click()
    await expect(table.action("create-race")).to_be_visible()
    *_, before, last = (await table.devtools("Page.getNavigationHistory"))["entries"]
    assert (before["url"], last["transitionType"]) == (room, "form_submit")
    await table.page.go_back(wait_until="commit")
    await expect(table.page.locator(".lounge")).to_have_attribute("data-connected", "true")
    table.forgive("Back-Forward")
