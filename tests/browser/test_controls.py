import re

import pytest
from playwright.async_api import expect

from tests.browser.wire import Wire
from tests.support.deals import LATE_SLIP, ORDINARY, greedy_line

OUT_OF_VIEW = """() => [
    ...document.querySelectorAll("[data-slot], [data-action], .tally, .masthead > *")]
    .filter((element) => {
        const { left, top, right, bottom } = element.getBoundingClientRect();
        return left < 0 || top < 0 || right > innerWidth + 0.5 || bottom > innerHeight + 0.5;
    }).map((element) => element.outerHTML.slice(0, 80))"""
# Of each of the board's buttons, the room between its words and its nearer side.
MARGINS = """() => [...document.querySelectorAll(".actions button")]
    .filter((button) => button.checkVisibility())
    .map((button) => {
        const range = new Range();
        range.selectNodeContents(button);
        const [words, edges] = [range, button].map((each) => each.getBoundingClientRect());
        return Math.min(words.left - edges.left, edges.right - words.right);
    })"""
SIZES = [
    (320, 568),
    (568, 320),
    (390, 844),
    (844, 390),
    (768, 1024),
    (700, 700),
    (1366, 768),
    (3840, 2160),
]


# The language matters where the buttons are short of room.
@pytest.mark.parametrize(
    ("locale", "sizes"), [("da-DK", SIZES), ("en", SIZES[:2])], ids=["da", "en"]
)
async def test_the_board_fills_every_window_with_all_its_controls_in_view(new_table, locale, sizes):
    table = await new_table(sizes[0], locale=locale)
    await table.open("/")
    assert min(await table.page.evaluate(MARGINS)) >= 5  # Even on the narrowest phone.
    for width, height in sizes:
        await table.page.set_viewport_size({"width": width, "height": height})
        assert await table.page.evaluate(OUT_OF_VIEW) == [], (width, height)
        assert await table.page.evaluate("document.documentElement.scrollWidth") <= width
        spread = await table.page.locator(".spread").bounding_box()
        assert max(spread["width"] / width, spread["height"] / height) > 0.65, (width, height)


async def test_the_front_page_plays_at_once_pauses_resumes_and_deals_anew_in_full_screen(table):
    await table.open("/")
    await expect(table.page.locator("dialog[open]")).to_have_count(0)
    await table.play(["draw"])
    cards = await table.cards()
    await table.under_more("pause")
    await table.has("status", "paused")
    assert set((await table.cards()).values()) == {"down"}
    await table.page.keyboard.press("p")
    await table.has("status", "playing")
    assert await table.cards() == cards

    await table.follow(table.page.get_by_role("link", name="In English"))
    assert '<html lang="en"' in await (await table.page.request.get("/settings/")).text()
    await table.post("/language/", language="da")  # As if a Dane had followed an English link.
    await expect(table.action("undo")).to_have_text("Undo", use_inner_text=True)
    await table.has_moves(1)
    assert await table.cards() == cards

    await table.under_more("full-screen")
    await table.page.wait_for_function("() => document.fullscreenElement")
    await table.action("new").click()
    await table.has("moves", "0")
    await table.connected()
    await table.play(["draw"])
    assert await table.cards() != cards
    assert await table.page.evaluate("document.fullscreenElement !== null")
    assert await table.page.evaluate("location.pathname") == "/en/"
    await expect(table.action("undo")).to_have_text("Undo", use_inner_text=True)


async def test_a_stuck_player_is_offered_the_rewind_first_gets_one_and_hints_then_win(table, bot):
    wire, line = await Wire().attach(table), greedy_line(LATE_SLIP)
    await table.deal_and_reach(LATE_SLIP, line, bot)
    offers = table.message.get_by_role("button")
    await expect(offers).to_have_text([re.compile("^Tip: Spol tilbage"), "Start forfra"])
    wire.hold_answers()
    for _ in range(2):
        await offers.first.press("Enter")
    wire.release_answers()
    await table.has_moves(len(line) + 2)  # The hint and its rewind.
    await expect(table.message).to_contain_text("fjern")
    await expect(table.slot("stock")).to_be_focused()
    await table.win_by_hints(bot)
    assert [each["do"] for each in wire.inputs.values()].count("rewind") == 1


async def test_settings_show_at_once_and_are_kept(table):
    await table.deal(ORDINARY)
    page = table.page
    await table.under_more("settings")
    for control in [
        "Mørkt",
        "Lotus",
        "Vis 1, 11",
        "Fire farver",
        "A, J, Q",
        "Øverst til højre",
        "Skjul uret",
    ]:
        async with page.expect_response("**/settings/"):
            await page.get_by_label(control).check()
    await page.keyboard.press("Escape")
    for is_reloaded in (False, True):
        if is_reloaded:
            await page.reload()
        await expect(page.locator("body")).to_have_css("background-color", "rgb(15, 42, 48)")
        await expect(table.slot("p0").locator(".back")).to_have_css(
            "background-image", re.compile("lotus")
        )
        await expect(table.slot("p23").locator(".face")).to_have_css("color", "rgb(26, 86, 176)")
        await expect(table.slot("p21").locator(".art-value")).to_be_visible()
        await expect(table.slot("p21").locator(".art-da")).to_be_hidden()
        await expect(page.locator("[data-clock]")).to_be_hidden()
        assert await table.centre("stock") > await table.centre("discard")


async def test_a_newcomer_wins_the_guided_game_by_doing_as_it_says(phone):
    await phone.open("/")
    await phone.follow(phone.page.get_by_role("link", name="Vis mig hvordan"))
    await phone.connected()
    await expect(phone.page.locator("[data-clock]")).to_be_hidden()
    await expect(phone.action("hint")).to_have_text("Tip")
    for moves in range(1, 12):
        await expect(phone.message).not_to_be_empty()
        marked = phone.board.locator("[data-lesson]")
        await phone.tapping(*await marked.evaluate_all("all => all.map((e) => e.dataset.slot)"))
        await phone.has_moves(moves)
    await phone.is_won()
