import asyncio
import re

import pytest
from playwright.async_api import expect

from game.models import LogRow
from storage.threads import in_thread
from tests.browser.wire import Wire
from tests.support.deals import ORDINARY, QUICK
from tests.support.results import backdate
from tests.support.server import Server

ONCE_CONNECTED = """() => new Promise((resolve) => setInterval(() => {
    const { connected, moves } = document.getElementById("board")?.dataset ?? {};
    const waste = document.querySelector("[data-slot=w] [data-card]");
    if (connected === "true") resolve([window.isOld ?? false, moves, waste?.dataset.card]);
}, 50))"""
SENT_ON_WAKING = """() => {
    const sent = [];
    WebSocket.prototype.send = (text) => sent.push(text);
    document.dispatchEvent(new Event("visibilitychange"));
    return sent;
}"""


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


async def test_the_card_beneath_can_be_played_before_the_answer_and_waking_checks_the_line(
    table, bot
):
    wire = await Wire().attach(table)
    line = [*["draw"] * 5, "p21+p22", "p23+p24", "p25+p26", "p27"]  # A ten lies under the jack.
    await table.open(await table.have_dealt(QUICK, line, bot))
    wire.hold_answers()
    await table.clicking("w", "p17", "w", "p19")
    wire.release_answers()
    await table.has_moves(11)
    assert await table.page.evaluate(SENT_ON_WAKING) == ["ping"]


@pytest.mark.slow
async def test_frames_dropped_without_a_close_bring_a_notice_and_a_resync(table):
    wire = await Wire().attach(table)
    await table.deal(ORDINARY)
    notice = table.page.get_by_text("Ingen forbindelse")
    wire.lose_down = 1  # This move arrives, but its answer doesn't.
    await table.clicking("stock")
    await wire.until(lambda: not wire.lose_down)
    wire.strand_open_sockets()
    await table.clicking("stock", "p24")
    await expect(notice).to_be_visible()
    await table.has("connected", "false")
    await table.has_moves(3)
    await expect(notice).to_be_hidden()
    assert await log() == ["draw", "draw", "p24"]


async def test_one_lost_frame_either_way_loses_and_doubles_no_move(table):
    wire = await Wire().attach(table)
    await table.deal(QUICK)
    for direction, card, moves in ("lose_up", "p27", 3), ("lose_down", "p21+p22", 6):
        setattr(wire, direction, 1)
        await table.clicking(*card.split("+"), "stock", "stock")
        await table.has_moves(moves)
        await expect(table.slot(card[:3]).locator("[data-card]")).to_have_count(0)
        await table.connected()
    assert await log() == ["p27", "draw", "draw", "p21+p22", "draw", "draw"]


async def test_the_clock_matches_the_servers_after_ten_hidden_minutes(table, bot):
    wire = await Wire().attach(table)
    await table.have_begun_daily([], bot, seconds_ago=0)
    await table.open("/daily/")
    # A sleeping phone: its timers stand still and its socket dies, while the server's time passes.
    await table.devtools("Page.setWebLifecycleState", state="frozen")
    wire.strand_open_sockets()
    await in_thread(backdate, 600)
    await table.devtools("Page.setWebLifecycleState", state="active")
    await table.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await expect(table.page.locator("[data-clock]")).to_have_text(re.compile(r"^10:\d\d$"))


# Without the mark there is no back-forward cache, so the page comes from the HTTP cache.
@pytest.mark.parametrize("is_kept_alive", [pytest.param(True, marks=pytest.mark.goes_back), False])
async def test_the_back_button_returns_to_the_current_game_true_and_living(
    table, bot, is_kept_alive
):
    await table.have_dealt(ORDINARY, ["p24", "draw"], bot)
    await table.open("/")
    await table.action("new").click()
    await expect(table.page.get_by_text("forrige spil")).to_be_visible()
    await table.connected()
    await table.play(["draw"])
    cards = await table.cards()
    await table.page.evaluate("window.isOld = true")
    await table.page.goto("/privacy/")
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
