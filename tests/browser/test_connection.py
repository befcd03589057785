import asyncio
import re

import pytest
from playwright.async_api import expect

from game.models import Game, LogRow
from storage.threads import in_thread
from tests.browser.table import Table
from tests.browser.wire import Wire
from tests.support.deals import ORDINARY, ORDINARY_LINE, QUICK
from tests.support.results import backdate
from tests.support.server import Server

HOLD_A_LOCK = "void navigator.locks.request('held', () => new Promise(() => {}))"
ONCE_CONNECTED = """() => new Promise((resolve) => setInterval(() => {
    const { connected, moves } = document.getElementById("board")?.dataset ?? {};
    const waste = document.querySelector("[data-slot=w] [data-card]");
    if (connected === "true") resolve([window.isOld ?? false, moves, waste?.dataset.card]);
}, 50))"""


async def log():
    rows = LogRow.objects.order_by("index").values_list("action", flat=True)
    return await in_thread(list, rows)


async def test_thirty_inputs_over_300_ms_of_latency_each_apply_once_in_order(new_table):
    table = await new_table(animated=True)
    await Wire(one_way_s=0.15).attach(table)
    await table.deal(QUICK)
    inputs = ["p27", "draw", "p21+p22", "draw", "p23+p24", "p25+p26", *["draw", "undo", "redo"] * 8]
    for move in inputs:
        if move in ("undo", "redo"):
            await table.page.keyboard.press(move[0])
        else:
            await table.clicking(*move.replace("draw", "stock").split("+"))
        await asyncio.sleep(0.05)
    await table.has_moves(30)
    assert await log() == inputs
    await table.play(["p15+p16", "draw"])


async def test_the_card_beneath_can_be_played_before_the_answer_to_the_one_on_top(table):
    wire = await Wire().attach(table)
    await table.deal(QUICK)
    await table.play(["draw"] * 4)  # The ten of clubs is under the jack.
    assert (await table.cards())["w"] == "TC"
    await table.play(["draw", "p21+p22", "p23+p24", "p25+p26", "p27"])
    wire.one_way_s = 0.5
    await table.clicking("w", "p17", "w", "p19")
    await table.has_moves(11)


@pytest.mark.slow
async def test_frames_dropped_without_a_close_bring_a_notice_and_a_resync(table):
    wire = await Wire().attach(table)
    await table.deal(ORDINARY)
    notice = table.page.get_by_text("Ingen forbindelse")
    wire.lose_down = 1  # This move arrives, but its answer doesn't.
    await table.clicking("stock")
    await asyncio.sleep(0.2)
    wire.strand_open_sockets()
    await table.clicking("stock", "p24")
    await expect(notice).to_be_visible()
    await table.has("connected", "false")
    await table.has_moves(3)
    await expect(notice).to_be_hidden()
    assert await log() == ["draw", "draw", "p24"]


@pytest.mark.parametrize("direction", ["lose_up", "lose_down"])
async def test_one_lost_frame_loses_and_doubles_no_move(table, direction):
    wire = await Wire().attach(table)
    await table.deal(ORDINARY)
    setattr(wire, direction, 1)
    await table.clicking("p24", "stock", "stock")
    await table.has_moves(3)
    await expect(table.slot("p24").locator("[data-card]")).to_have_count(0)
    assert await log() == ["p24", "draw", "draw"]


@pytest.mark.advances_clock
async def test_an_idle_page_notices_a_dead_line_and_keeps_trying(table):
    wire = await Wire().attach(table)
    await table.deal(ORDINARY)
    wire.is_dead = True
    await table.page.clock.run_for(6000)  # A heartbeat, and the wait for its answer.
    await expect(table.page.get_by_text("Ingen forbindelse")).to_be_visible()
    await table.clicking("p24")
    wire.is_dead = False
    await table.page.clock.run_for(3500)
    await table.has_moves(1)


async def test_the_clock_matches_the_servers_after_ten_hidden_minutes(table):
    wire = await Wire().attach(table)
    await table.start_daily()
    # A sleeping phone: its timers stand still and its socket dies, while the server's time passes.
    await table.devtools("Page.setWebLifecycleState", state="frozen")
    wire.strand_open_sockets()
    await in_thread(backdate, 600)
    await table.devtools("Page.setWebLifecycleState", state="active")
    await table.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await expect(table.page.locator("[data-clock]")).to_have_text(re.compile(r"^10:\d\d$"))


async def test_two_tabs_stay_in_step(table):
    await table.deal(ORDINARY)
    other = Table(await table.page.context.new_page())
    await other.open("/")
    for count, move in enumerate(ORDINARY_LINE[:4], start=1):
        mover, follower = (table, other) if count % 2 else (other, table)
        await mover.play([move])
        await follower.has_moves(count)
        assert await follower.cards() == await mover.cards()


async def test_deleting_ones_data_closes_the_board_in_another_tab_and_says_why(new_table, bot):
    table = await new_table(locale="en")
    await table.open("/")
    bot.http.cookies.update({c["name"]: c["value"] for c in await table.page.context.cookies()})
    await asyncio.to_thread(bot.post, "/privacy/delete/")
    await expect(table.page.get_by_text("Your data has been deleted")).to_be_visible()
    assert not await in_thread(Game.objects.exists)


async def test_waking_checks_the_line_at_once(table):
    await table.deal(ORDINARY)
    pings = await table.page.evaluate("""() => {
        const sent = [];
        WebSocket.prototype.send = (text) => sent.push(text);
        document.dispatchEvent(new Event("visibilitychange"));
        return sent;
    }""")
    assert pings == ["ping"]


@pytest.mark.parametrize("is_kept_alive", [True, False])
@pytest.mark.goes_back
async def test_the_back_button_returns_to_the_current_game_true_and_living(table, is_kept_alive):
    await table.deal(ORDINARY)
    await table.play(["p24", "draw"])
    await table.open("/")
    await table.action("new").click()
    await expect(table.page.get_by_text("forrige spil")).to_be_visible()
    await table.connected()
    await table.play(["draw"])
    cards = await table.cards()
    # A page that holds a lock is not kept alive, and comes back from the HTTP cache instead.
    await table.page.evaluate("window.isOld = true" if is_kept_alive else HOLD_A_LOCK)
    await table.follow(table.page.get_by_role("link", name="Topliste"))
    await expect(table.page.locator("h1")).to_have_text("Topliste")
    await table.page.go_back(wait_until="commit")
    assert await table.page.evaluate(ONCE_CONNECTED) == [is_kept_alive, "1", cards["w"]]


@pytest.mark.slow
async def test_a_page_that_cannot_be_fetched_gives_the_offline_page(new_table, tmp_path):
    with Server(tmp_path) as server:
        table = await new_table(base_url=server.url, service_workers="allow")
        await table.page.goto("/settings/")
        await table.page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        assert (await table.devtools("Page.getAppManifest"))["errors"] == []
    await table.page.goto("/daily/")
    await expect(table.page.get_by_role("heading")).to_have_text("Du er ikke på nettet")
    await expect(table.page.locator(".sheet")).to_have_css("background-color", "rgb(255, 250, 240)")
    await table.page.close()
    table.forgive("ERR_")


async def test_a_socket_that_is_dropped_while_it_opens_is_no_error(table):
    await table.page.goto("/leaderboard/")
    async with table.page.expect_console_message(lambda line: "closed before" in line.text):
        await table.page.evaluate(
            """async () => {
                const region = document.querySelector("live-region").cloneNode();
                document.body.append(region);
                await Promise.resolve();
                region.remove();
            }"""
        )
    await table.page.evaluate("fetch('/healthz')")  # The error would follow the warning.
    assert table.errors == []
