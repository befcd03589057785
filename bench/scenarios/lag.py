"""Whether a slow line costs time: Chromium wins one daily at one pace, from near and from far."""

import asyncio
from urllib.parse import urlsplit

from playwright.async_api import Browser, async_playwright

from bench.harness import seeding
from bench.harness.figures import Figure
from bench.harness.servers import Site
from leaderboard.dailies import days
from tests.browser.launching import QUIET, find_chromium
from tests.support.relay import Relay

ROUND_TRIPS_MS = (0, 150, 250)
THINK_MS = 300
BY_HEART_MS = 500  # A fixed pace, slow enough that every card is there in time.
# Round the stock once first, so that the line has known cards as well as new ones.
LINE = [*["draw"] * 24, "recycle", *seeding.DAILY_LINE.split()]

# In the page, so that driving the browser takes none of the player's time.
PLAYER = """async ([line, thinkMs, waits]) => {
    const board = document.getElementById("board");
    const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    const nextFrame = () => new Promise((resolve) => new MutationObserver(
        (_, observer) => resolve(observer.disconnect())).observe(board, { attributes: true }));
    const covers = JSON.parse(document.getElementById("blanks").dataset.coveredBy);
    const slot = (name) => board.querySelector(`[data-slot="${name}"]`);
    const isThere = (place) => !slot(`p${place}`).hasAttribute("data-cleared");
    const isUnturned = (mask, place) => isThere(place) && !slot(`p${place}`).matches("[data-open]")
        && covers.every((_, other) => !((mask >> other) & 1 && isThere(other)));
    const isDealing = () => board.dataset.status === "dealing";
    const awaitsCard = () =>
        isDealing() || slot("w").hasAttribute("data-awaiting") || covers.some(isUnturned);
    for (const move of line) {
        while ((waits || isDealing()) && awaitsCard()) await nextFrame();
        await pause(thinkMs);
        const names = /draw|recycle/.test(move) ? ["stock"] : move.split("+");
        for (const name of names) slot(name).click();
    }
}"""
ALWAYS_CLAIM = """{
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (text) {
        send.call(this, text.startsWith("{") ? text.replace(/}$/, ',"waited":300}') : text);
    };
}"""


def same_time_on_any_line(site: Site) -> list[Figure]:
    seeding.deal_daily(days.today())
    return asyncio.run(_compare(urlsplit(site.serve().url).port or 0))


async def _compare(port: int) -> list[Figure]:
    async with async_playwright() as playwright:
        chromium = find_chromium(playwright)
        browser = await playwright.chromium.launch(executable_path=chromium, args=QUIET)
        games = {ms: await _win(browser, port, ms) for ms in ROUND_TRIPS_MS}
        _, greedy_credit = await _win(browser, port, 0, is_greedy=True)
        _, unearned = await _win(browser, port, ROUND_TRIPS_MS[-1], waits=False)
    paces = [ranked_ms / len(LINE) for ranked_ms, _ in games.values()]
    spread, gain = max(paces) - min(paces), greedy_credit / len(LINE)
    figures = [
        Figure("lag_spread_ms", "Ranked time a move: slowest less fastest line", "ms", spread, 30)
    ]
    for ms, (ranked_ms, credit_ms) in games.items():
        label = f"  {len(LINE)} moves at a round trip of {ms} ms"
        figures += [
            Figure(f"ranked_s_at_{ms}", label, "s", ranked_ms / 1000),
            Figure(f"credit_s_at_{ms}", "    given back", "s", credit_ms / 1000),
        ]
    claiming = "Gained a move on loopback by always claiming the most"
    by_heart = f"Gained a move at {ROUND_TRIPS_MS[-1]} ms by playing by heart"
    return [
        *figures,
        Figure("greedy_gain_ms", claiming, "ms", gain),
        Figure("by_heart_gain_ms", by_heart, "ms", unearned / len(LINE)),
    ]


async def _win(
    browser: Browser, port: int, round_trip_ms: int, *, is_greedy: bool = False, waits: bool = True
) -> tuple[int, int]:
    """Returns the time on the list, and the credit."""
    with Relay(port, round_trip_ms / 1000) as relay:
        async with await browser.new_context(base_url=f"http://127.0.0.1:{relay.port}") as context:
            page = await context.new_page()
            if is_greedy:
                await page.add_init_script(ALWAYS_CLAIM)
            await page.goto("/daily/", wait_until="networkidle")
            await page.click("[data-action=start]")
            await page.evaluate(PLAYER, [LINE, THINK_MS if waits else BY_HEART_MS, waits])
            ranked_ms = await page.locator("[data-me]").get_attribute("data-ms")
            export = await (await context.request.get("/privacy/download/")).json()
    return int(ranked_ms or ""), export["games"][0]["credit_ms"]
