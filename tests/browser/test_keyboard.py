import pytest
from playwright.async_api import expect

from game.engine.cards import CARDS_BY_CODE
from game.rendering.words import card_name
from players.models import Player
from storage.threads import in_thread
from tests.browser.table import FOCUSED
from tests.support.deals import ORDINARY, ORDINARY_LINE, QUICK


@pytest.mark.slow
async def test_a_game_is_won_by_keyboard_alone_with_each_turned_card_announced(new_table):
    table = await new_table(locale="en")
    await table.deal(ORDINARY)
    for move in ORDINARY_LINE:
        before = await table.cards()
        await table.play([move], by=table.typing)
        spoken = await table.page.locator("#announcer").text_content()
        assert spoken
        for slot, card in (await table.cards()).items():
            if card not in ("down", before.get(slot)) and slot != "discard" and move != "w+p0":
                assert card_name(CARDS_BY_CODE[card]) in spoken
        assert await table.page.evaluate("document.activeElement.closest('#board') !== null")
    await expect(table.page.get_by_role("region", name="You won!")).to_be_focused()


async def test_tab_visits_just_the_usable_cards_and_ctrl_z_heeds_shift_but_not_caps_lock(table):
    await table.deal(QUICK)
    visited = []
    for _ in range(8):
        await table.page.keyboard.press("Tab")
        visited.append(await table.page.evaluate(FOCUSED))
    assert visited == ["stock", *(f"p{place}" for place in range(21, 28))]
    await expect(table.slot("p27")).to_have_accessible_name("klør konge , række 7, plads 7")
    await table.play(["p27"])
    for moves, (key, shift, cards) in enumerate([("Z", False, 1), ("z", True, 0)], start=2):
        await table.board.dispatch_event(
            "keydown", {"key": key, "ctrlKey": True, "shiftKey": shift}
        )
        await table.has_moves(moves)
        await expect(table.slot("p27").locator("[data-card]")).to_have_count(cards)


async def test_the_listed_keys_work_and_the_focus_outlasts_a_swap_and_its_own_card(table):
    await table.deal(QUICK)
    await table.page.keyboard.press("?")
    listed = await table.page.locator("#help[open] kbd").all_text_contents()
    await table.page.keyboard.press("Escape")
    for moves, (key, on_waste) in enumerate([("V", 1), ("F", 0), ("G", 1)], start=1):
        assert key in listed
        await table.page.keyboard.press(key.lower())
        await table.has_moves(moves)
        await expect(table.slot("w").locator("[data-card]")).to_have_count(on_waste)
    await table.page.keyboard.press("t")
    await expect(
        table.slot("w").or_(table.slot("p27")).and_(table.page.locator("[data-hint]"))
    ).to_have_count(1)

    await table.reach("p27", "ArrowLeft")
    await table.page.keyboard.press("v")
    await table.has_moves(5)
    await expect(table.slot("p27")).to_be_focused()
    await table.page.keyboard.press("Enter")
    await table.has_moves(6)
    await expect(table.slot("p26")).to_be_focused()
    await table.page.keyboard.press("ArrowUp")
    await expect(table.slot("w")).to_be_focused()


async def test_the_keyboard_reaches_what_is_under_more_and_brings_help_its_keys(
    new_table,
):
    table = await new_table((390, 664), locale="en", has_touch=True, is_mobile=True)
    page, more = table.page, table.action("more")

    async def press(name, key="Enter"):
        await expect(more).to_be_focused()
        await page.keyboard.press("Enter")
        for _ in range(12):
            if await page.locator("#more :is(:focus, label:has(:focus))", has_text=name).count():
                return await page.keyboard.press(key)
            await page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {name}")

    await table.deal(QUICK)
    await more.tap()
    await expect(page.get_by_role("link", name="Challenge a friend")).to_be_visible()
    await page.get_by_role("button", name="Help").tap()
    await expect(page.locator(".pairs .face:visible")).to_have_count(13)
    await expect(page.locator(".keys")).to_be_hidden()
    await page.keyboard.press("Escape")
    for moves, key in enumerate("du", start=1):
        await page.keyboard.press(key)
        await table.has_moves(moves)
    for moves, (name, on_waste) in enumerate([("Redo", 1), ("Restart", 0)], start=3):
        await press(name)
        await table.has_moves(moves)
        await expect(table.slot("w").locator("[data-card]")).to_have_count(on_waste)
    await press("Help")
    await expect(page.locator(".keys")).to_be_visible()
    await page.keyboard.press("Escape")
    await press("Sound", "Space")
    await expect(page.locator("#more [data-saved]")).to_have_text("Saved.")
    assert (await in_thread(Player.objects.get)).preferences["sound"]
