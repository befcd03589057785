"""Everybody at once, when the daily turns."""

import asyncio
from contextlib import suppress
from time import perf_counter
from typing import NamedTuple

from aiohttp import ClientError

from bench.harness.browser import Browser
from bench.harness.clients import a_few_at_a_time
from bench.harness.figures import Figure, percentile
from bench.harness.servers import Running, Site
from bench.scenarios.daily import LANGUAGES

PLAYERS = 2000
WITHIN_S = 10
ON_START_SCREEN_S = 1
GIVE_UP_S = 90
AT_ONCE = 100  # Enough to keep the server saturated.
SATURATED_S = 10


class _Wait(NamedTuple):
    in_all: float
    after_start: float
    on_the_clock: float


class _Newcomer:
    def __init__(self, server: Running, number: int = 0) -> None:
        self.browser = Browser(server.url, language=LANGUAGES[number % len(LANGUAGES)])

    async def arrive(self) -> None:
        await self.browser.visit("/daily/")

    async def start(self, due: float, reading_s: float = ON_START_SCREEN_S) -> _Wait:
        """Loads the start screen first, unless they are on it. Reading it is no waiting."""
        if not self.browser.html:
            await self.arrive()
            await asyncio.sleep(reading_s)
            due += reading_s
        pressed, table = perf_counter(), self.browser.press_start()
        await table.dealt()
        table.beats = False  # Or a slow run would be charged for more of their games.
        now = perf_counter()
        return _Wait(now - due, now - pressed, table.status["ms"] / 1000)

    async def come_and_go(self, reading_s: float) -> None:
        await self.start(0, reading_s)
        await self.browser.close()


def all_press_start(site: Site) -> list[Figure]:
    """They are on the start screen."""
    return _measure(site, "midnight", "press Start", have_arrived=True)


def all_arrive(site: Site) -> list[Figure]:
    """They ask for the start screen, and press Start a second after it has come."""
    return _measure(site, "arrival", "arrive and start", have_arrived=False)


def saturated(site: Site) -> list[Figure]:
    """Each who gets their first card leaves, and makes room for the next."""

    async def one_after_another(server: Running, until: float) -> int:
        count = 0
        while perf_counter() < until:
            await _Newcomer(server).come_and_go(0)
            count += 1
        return count

    async def run(server: Running) -> float:
        await _evening_before(server)
        began = perf_counter()
        queues = (one_after_another(server, began + SATURATED_S) for _ in range(AT_ONCE))
        # Until the last is through. They finish in waves, which a fixed window would cut.
        return sum(await asyncio.gather(*queues)) / (perf_counter() - began)

    site.store()
    return [Figure("arrivals_per_s", "Arrivals", "/s", asyncio.run(run(site.serve())))]


async def _evening_before(server: Running) -> None:
    await a_few_at_a_time(lambda number: _Newcomer(server, number).come_and_go(0.3), range(32))
    await asyncio.to_thread(server.wait_until_idle)


def _measure(site: Site, key: str, doing: str, *, have_arrived: bool) -> list[Figure]:
    players = site.stack.players or PLAYERS

    async def in_time(newcomer: _Newcomer, due: float) -> _Wait | None:
        await asyncio.sleep(due - perf_counter())
        with suppress(ClientError, TimeoutError):
            return await asyncio.wait_for(newcomer.start(due), GIVE_UP_S)
        newcomer.browser.leave()
        return None

    async def run(server: Running) -> tuple[list[_Wait | None], float]:
        await _evening_before(server)
        crowd = [_Newcomer(server, number) for number in range(players)]
        if have_arrived:
            await a_few_at_a_time(_Newcomer.arrive, crowd)
        server.announce()
        now, before = perf_counter(), server.cpu_seconds()
        dues = (now + WITHIN_S * number / players for number in range(players))
        waits = await asyncio.gather(*map(in_time, crowd, dues))
        await asyncio.to_thread(server.wait_until_idle)
        spent = server.cpu_seconds() - before
        await asyncio.gather(*(newcomer.browser.close() for newcomer in crowd))
        return waits, spent

    site.store()  # The daily has been dealt for days, by midnight.
    waits, cpu_s = asyncio.run(run(site.serve()))
    errors = waits.count(None)
    never = _Wait(GIVE_UP_S, GIVE_UP_S, 0)
    in_all, after_start, clock = map(list, zip(*(wait or never for wait in waits), strict=True))
    cpu_ms = 1000 * cpu_s / max(1, players - errors)
    return [
        Figure(f"{key}_errors", f"Errors when {players:,} {doing} in 10 s", "", errors, 0),
        Figure(f"{key}_longest_s", "  to the first card, longest", "s", max(in_all), 15),
        Figure(f"{key}_p99_s", "  p99", "s", percentile(in_all, 99)),
        Figure(f"{key}_median_s", "  median", "s", percentile(in_all, 50)),
        Figure(f"{key}_start_p99_s", "  after Start, p99", "s", percentile(after_start, 99)),
        Figure(f"{key}_clock_p99_s", "  on the clock, p99", "s", percentile(clock, 99)),
        Figure(f"{key}_cpu_ms", "  CPU for each", "ms", cpu_ms, most_ratio=0.5),
    ]
