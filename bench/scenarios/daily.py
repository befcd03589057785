"""What a whole daily costs, from the start screen until nothing more is owed for it."""

import asyncio
from collections.abc import Callable, Coroutine
from itertools import islice, pairwise
from random import Random
from statistics import mean

from bench.harness import queues
from bench.harness.browser import Browser
from bench.harness.clients import HINT, steps_of
from bench.harness.figures import Figure
from bench.harness.lines import winning_lines
from bench.harness.seeding import DAILY_DEAL
from bench.harness.servers import Running, Site

PLAYERS = 40
EARLIER_RESULTS = 1000
USUAL_PACE_S = 2
APART_S = 0.25  # Between two arrivals, and between two wins.
ON_START_SCREEN_S = 2
ON_RESULT_S = 10
ON_ANALYSIS_S = 3  # Once it is complete.
WARMING_UP = 3
LANGUAGES = ("da", "da", "da", "en")


def of_newcomers(site: Site) -> list[Figure]:
    return _measure(site, "new_daily", "by a new guest, without the analysis", is_mix=False)


def of_a_mix(site: Site) -> list[Figure]:
    return _measure(site, "daily", "with regulars and analyses", is_mix=True)


async def look_at_result(browser: Browser, review: str, *, opens_analysis: bool) -> None:
    await asyncio.sleep(ON_RESULT_S)
    if opens_analysis:
        await browser.visit(review)
        await browser.settle()
        await asyncio.sleep(ON_ANALYSIS_S)


class _Player:
    def __init__(self, browser: Browser, line: list[str], *, opens_analysis: bool = False) -> None:
        self.browser, self._opens_analysis = browser, opens_analysis
        self.steps = steps_of(DAILY_DEAL, " ".join(line))

    async def arrive(self, reading_s: float = ON_START_SCREEN_S) -> None:
        await self.browser.visit("/daily/")
        await asyncio.sleep(reading_s)
        self._table = self.browser.press_start()
        await self._table.dealt()

    async def move(self, for_s: float) -> None:
        """All but the last. Everybody takes as long, so that the parts can be told apart."""
        chance = Random(str(self.steps))
        pauses = [chance.uniform(0.5, 1.5) for _ in self.steps[1:]]
        for step, pause in zip(self.steps, pauses, strict=False):
            await asyncio.sleep(for_s * pause / sum(pauses))
            await self._table.play(step)

    async def win(self) -> None:
        await self._table.play(self.steps[-1])
        self._table.require_won()

    async def finish(self) -> None:
        await self.win()
        await look_at_result(
            self.browser, await self._table.review_link(), opens_analysis=self._opens_analysis
        )
        await self.browser.close()

    async def hurry(self) -> str:
        """Through every page. Returns the start screen."""
        await self.arrive(0.3)
        start_screen = self.browser.html
        await self._table.play(HINT)
        await self.move(0)
        await self.win()
        await asyncio.sleep(2)
        await self.browser.visit(await self._table.review_link())
        await self.browser.settle()
        await self.browser.close()
        return start_screen


async def warm_up(origin: str, regular: str = "") -> str:
    """So that compiling templates, starting solvers and finding par go uncounted.

    Returns a newcomer's start screen.
    """
    browsers = Browser(origin), Browser(origin, language="en"), Browser(origin, regular)
    players = map(_Player, browsers, winning_lines(DAILY_DEAL))
    return (await asyncio.gather(*(player.hurry() for player in players)))[0]


def _measure(site: Site, key: str, whose: str, *, is_mix: bool) -> list[Figure]:
    count, pace_s = site.stack.players or PLAYERS, site.stack.pace_s
    regulars = len(range(0, count, 3)) if is_mix else 0
    past = site.store(results=EARLIER_RESULTS, regulars=regulars + 1, haste=USUAL_PACE_S / pace_s)
    server = site.serve()
    parts, files = asyncio.run(_play(server, count, pace_s, past["regulars"], is_mix=is_mix))
    arriving, moving, after = (1000 * seconds / count for seconds in parts)
    total = arriving + moving + after
    figures = [
        Figure(
            f"{key}_cpu_ms",
            f"CPU for a daily {whose}",
            "ms",
            total,
            most_ratio=None if is_mix else 1 / 3,
        ),
        Figure(f"{key}_arriving_ms", "  arriving", "ms", arriving, most_ratio=0.5),
        Figure(f"{key}_moves_ms", "  the moves", "ms", moving),
        Figure(f"{key}_after_ms", "  the win and all that follows", "ms", after),
    ]
    first_visit = Figure("files_cpu_ms", "  not counted: a first visit's files", "ms", 1000 * files)
    return figures if is_mix else [*figures, first_visit]


async def _play(
    server: Running, count: int, pace_s: float, tokens: list[str], *, is_mix: bool
) -> tuple[list[float], float]:
    """Returns the CPU seconds of each part, and of one first visit's files."""
    lines = islice(winning_lines(DAILY_DEAL), WARMING_UP, None)

    async def player(number: int, *, is_regular: bool) -> _Player:
        browser = Browser(server.url, tokens.pop() if is_regular else "", LANGUAGES[number % 4])
        if is_regular:  # They would have had their cookies and trophies long ago.
            await browser.visit("/me/")
            await browser.session.get("/me/trophies/news/", headers={"HX-Request": "true"})
            browser.leave()
        return _Player(browser, next(lines), opens_analysis=is_mix and number % 5 == 0)

    async def staggered(do: Callable[[_Player], Coroutine[None, None, None]]) -> None:
        async with asyncio.TaskGroup() as tasks:
            for each in players:
                tasks.create_task(do(each))
                await asyncio.sleep(APART_S)

    await warm_up(server.url, tokens.pop())
    players = [await player(n, is_regular=is_mix and n % 3 == 0) for n in range(count)]
    await asyncio.to_thread(queues.hasten_packing, by_s=60)
    await asyncio.to_thread(queues.drain, server)
    server.announce()
    readings = [server.cpu_seconds()]
    await staggered(_Player.arrive)
    readings.append(server.cpu_seconds())
    for_s = pace_s * mean(len(each.steps) for each in players)
    await asyncio.gather(*(each.move(for_s) for each in players))
    readings.append(server.cpu_seconds())
    finishing = asyncio.create_task(staggered(_Player.finish))
    await asyncio.sleep(APART_S * count + 2)
    await asyncio.to_thread(queues.hasten_packing, by_s=48)  # Still after each has left its result.
    await finishing
    await asyncio.to_thread(queues.drain, server)
    readings.append(server.cpu_seconds())
    parts = [later - earlier for earlier, later in pairwise(readings)]
    return parts, await _first_visit(server)


async def _first_visit(server: Running, times: int = 3) -> float:
    browser = Browser(server.url)
    await browser.visit("/daily/")
    browser.leave()
    await browser.fetch_files()
    before = server.cpu_seconds()
    for _ in range(times):
        await browser.fetch_files()
    await browser.close()
    return (server.cpu_seconds() - before) / times
