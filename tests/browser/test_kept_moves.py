"""Unanswered moves outlive their tab."""

import asyncio

import pytest
from playwright.async_api import expect

from game.models import LogRow
from storage.threads import in_thread
from tests.browser.table import Table
from tests.browser.test_connection import log
from tests.browser.wire import Wire
from tests.support.deals import QUICK, TRAP, TRAP_MOVE

SET_ASIDE = "lagt til side"
KEPT = "Object.keys(localStorage).length"


async def cut_off(table, deal=QUICK):
    wire = await Wire().attach(table)
    await table.deal(deal)
    wire.is_dead = True
    return wire


async def new_tab(table):
    tab = Table(await table.page.context.new_page())
    tab.errors = table.errors  # So that they fail the test.
    return tab


async def reconnect(table, wire):
    wire.is_dead = False
    await table.page.evaluate("dispatchEvent(new Event('online'))")


async def test_they_apply_once_when_two_tabs_open_after_a_restart_of_the_browser(table, new_table):
    wire = await Wire().attach(table)
    await table.deal(QUICK)
    wire.lose_down = 1  # This move arrives, but the page never learns so.
    await table.clicking("stock")
    await wire.until(lambda: not wire.lose_down)
    wire.is_dead = True
    await table.clicking("p27", "stock")
    await table.page.reload()
    await table.clicking("stock")
    address, stored = table.page.url, await table.page.context.storage_state()
    await table.page.close()
    first = await new_table(storage_state=stored)
    second = await new_tab(first)
    await asyncio.gather(first.page.goto("/"), second.page.goto(address))
    for tab in (first, second):
        await tab.has_moves(4)
        await expect(tab.refusal).to_be_empty()
    await first.play(["p21+p22"])
    assert await log() == ["draw", "p27", "draw", "draw", "p21+p22"]
    assert await first.page.evaluate(KEPT) == 0


@pytest.mark.parametrize("has_storage", [True, False], ids=["stored", "only in the page"])
async def test_a_tab_from_another_build_reloads_once_with_its_moves_kept(table, has_storage):
    if not has_storage:  # As in version 0.1.
        await table.run_first("Storage.prototype.setItem = () => {}")
    wire = await cut_off(table)
    await table.clicking("stock", "p27")
    await table.page.evaluate("blanks.dataset.build = 'earlier'")
    async with table.page.expect_navigation():
        await reconnect(table, wire)
    await table.connected()
    await table.play(["p21+p22"])
    assert await log() == ["draw", "p27", "p21+p22"]
    await expect(table.page.locator('[hx-get="/play/reload/"]')).to_have_count(0)


async def test_the_first_tab_goes_on_offline_after_another_has_sent_its_moves_and_both_keep_step(
    table,
):
    wire = await cut_off(table)
    await table.clicking("stock", "p27")
    other = await new_tab(table)
    await other.page.goto("/")
    await other.has_moves(2)
    await table.clicking("stock")
    await reconnect(table, wire)
    await other.has_moves(3)
    assert await log() == ["draw", "p27", "draw"]
    await table.has_moves(3)
    for moves, (mover, follower) in enumerate([(other, table), (table, other)], start=4):
        await mover.play(["draw"])
        await follower.has_moves(moves)
        assert await follower.cards() == await mover.cards()


async def test_they_are_set_aside_with_a_word_if_the_game_has_moved_on(table, bot):
    await cut_off(table)
    await table.clicking("stock", "stock")
    await table.have_played(await table.board.get_attribute("data-socket"), ["p27"], bot)
    other = await new_tab(table)
    await table.page.close()
    wire = await Wire().attach(other)
    await other.page.goto("/")
    await wire.until(lambda: wire.connects >= 2)  # Last, under its own id.
    await other.connected()
    await expect(other.refusal).to_contain_text(SET_ASIDE)
    await other.play(["p21+p22"])
    await expect(other.refusal).to_be_empty()
    assert (await log(), await other.page.evaluate(KEPT)) == (["p27", "p21+p22"], 0)


async def test_a_kept_move_that_would_lose_is_still_warned_of(table):
    await table.choose_way("relaxed", "warn")
    await cut_off(table, TRAP)
    await table.clicking(*TRAP_MOVE.split("+"), "stock")
    other = await new_tab(table)
    wire = await Wire().attach(other)
    await other.page.goto(table.page.url)
    await wire.until(lambda: wire.connects >= 2)
    await other.page.locator("[data-insist]").click()
    await other.has_moves(1)
    assert await log() == [TRAP_MOVE]


async def test_after_a_restore_the_board_forgets_what_was_lost_and_plays_on(table):
    wire = await Wire().attach(table)
    await table.deal(QUICK)
    await table.play(["draw"])
    restored = await table.cards(), await table.board.locator(".count").text_content()
    await table.play(["draw", "p27"])
    wire.is_dead = True
    await table.clicking("stock")
    await wire.until(lambda: len(wire.inputs) == 4)  # And has lost it.
    await in_thread(LogRow.objects.filter(index__gt=0).delete)
    await reconnect(table, wire)
    await expect(table.refusal).to_contain_text(SET_ASIDE)
    await table.has_moves(1)
    assert (await table.cards(), await table.board.locator(".count").text_content()) == restored
    wire.hold_answers()
    await table.clicking("stock")
    await expect(table.slot("w").locator(".expected")).to_have_attribute("data-next", "down")
    wire.release_answers()
    await table.has_moves(2)
    assert await log() == ["draw", "draw"]


async def test_they_reach_no_other_players_game_and_go_with_a_deletion(table):
    wire = await cut_off(table)
    await table.clicking("stock")
    await wire.until(lambda: wire.inputs)
    await table.page.goto("/robots.txt")
    await table.page.context.clear_cookies()
    wire.is_dead = False
    await table.deal(QUICK)
    await table.play(["p27"])
    assert (await log(), await table.page.evaluate(KEPT)) == (["p27"], 1)
    await table.page.goto("/privacy/delete/")
    await table.follow(table.page.locator("main form button"))
    assert await table.page.evaluate(KEPT) == 0


async def test_any_page_drops_those_that_are_too_old_or_too_many(table):
    await table.page.goto("/privacy/")
    for days_old, left in ([29, 31], ["outbox:0"]), (range(22), [f"outbox:{n}" for n in range(20)]):
        await table.page.evaluate(
            """(ages) => ages.forEach((days, page) => localStorage[`outbox:${page}`] =
                JSON.stringify({ page, at: Date.now() - days * 864e5, pending: [{}] }))""",
            list(days_old),
        )
        await table.page.reload()
        assert set(await table.page.evaluate("Object.keys(localStorage)")) == set(left)


async def test_without_storage_the_tab_keeps_them_and_asks_before_it_closes(table):
    await table.run_first(
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('Blocked') } })"
    )
    wire = await cut_off(table)
    await table.clicking("stock", "p27")
    async with table.page.expect_event("dialog") as asking:
        await table.page.close(run_before_unload=True)
    await (await asking.value).dismiss()
    await reconnect(table, wire)
    await table.has_moves(2)
    async with table.page.expect_event("close"):
        await table.page.close(run_before_unload=True)
