"""Many players on the daily at once."""

import asyncio
import random
import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice
from time import perf_counter
from typing import NamedTuple

import psutil
from aiohttp import ClientError

from bench.harness.browser import Browser, Table
from bench.harness.clients import HINT, Step, a_few_at_a_time, steps_of
from bench.harness.figures import Figure, percentile
from bench.harness.lines import winning_lines
from bench.harness.seeding import DAILY_DEAL
from bench.harness.servers import Running, Site
from bench.scenarios.daily import LANGUAGES, look_at_result, warm_up

THINK_S = 2
HINT_EVERY = 50
WARM_UP_S = 6
GRACE_S = 15  # For the last answers and pushes. What has not come by then counts as coming then.
ON_START_SCREEN_S = 1
EARLIER_RESULTS = 5000
_OWN_RANK = re.compile(r'data-rank="(\d+)"[^>]* data-me|id="own-standing"[^>]* data-ranks="(\d+)"')


class Crowd(NamedTuple):
    players: int
    watchers: int
    measured_s: int = 20


def busy_day(site: Site) -> list[Figure]:
    return _measure(site, Crowd(2000, 500))


def fairly_busy_day(site: Site) -> list[Figure]:
    targets = {"inputs_short_percent": 0, "win_to_watchers_s": 2}
    figures = _measure(site, Crowd(1500, 400))
    return [f._replace(key=f"mid_{f.key}", target=targets.get(f.key)) for f in figures]


def half_as_busy_day(site: Site) -> list[Figure]:
    ratios = {"input_cpu_us": 0.7, "move_p99_ms": 0.5}
    figures = _measure(site, Crowd(1000, 250))
    return [f._replace(key=f"half_{f.key}", most_ratio=ratios.get(f.key)) for f in figures]


def briefly(site: Site) -> list[Figure]:
    """One turn in the comparison of servers."""
    return _measure(site, Crowd(1000, 250, measured_s=12))


def _measure(site: Site, crowd: Crowd) -> list[Figure]:
    if players := site.stack.players:
        crowd = Crowd(players, max(1, players * crowd.watchers // crowd.players), crowd.measured_s)
    lines = winning_lines(DAILY_DEAL)
    # Made beforehand, or making them would hold up the answers that are being timed.
    spare = [_steps(line) for line in islice(lines, crowd.players // 3 + 5)]
    own = list(islice(lines, crowd.players))
    # Some way into their games, so that those finish at a steady rate.
    made = [len(line) * (number + 1) // (crowd.players + 1) for number, line in enumerate(own)]
    past = site.store(
        results=EARLIER_RESULTS,
        watchers=crowd.watchers,
        under_way=[line[:moves] for line, moves in zip(own, made, strict=True)],
    )
    seats = [
        _Seat(token, path, _steps(line)[moves:])
        for (token, path), line, moves in zip(past["under_way"], own, made, strict=True)
    ]
    day = _BusyDay(site.serve(), crowd.measured_s, iter(spare))
    return asyncio.run(day.run(seats, past["watchers"]))


def _steps(line: list[str]) -> list[Step]:
    return steps_of(DAILY_DEAL, " ".join(line))


class _Seat(NamedTuple):
    token: str
    path: str
    steps_left: list[Step]


class _Reading(NamedTuple):
    wall_s: float
    cpu_s: float
    stolen_s: float
    inputs: float

    def since(self, earlier: "_Reading") -> "_Reading":
        return _Reading(*(now - then for now, then in zip(self, earlier, strict=True)))


class _BusyDay:
    """Whoever wins stays to see the result, and a new guest arrives to take their seat."""

    def __init__(self, server: Running, measured_s: int, lines: Iterator[list[Step]]) -> None:
        self._server, self._measured_s, self._lines = server, measured_s, lines
        self._chance = random.Random(13)
        self._browsers: list[Browser] = []
        self._winners = count()
        self._answered = 0
        self._round_trips: list[float] = []
        self._starts: list[float] = []  # From asking for the start screen to the first card.
        self._wins: list[float] = []  # When each winning move was sent.

    async def run(self, taken: list[_Seat], tokens: list[str]) -> list[Figure]:
        self._page = await warm_up(self._server.url)
        seats = await a_few_at_a_time(self._resume, taken)
        watchers = await a_few_at_a_time(self._watch, tokens)
        self._from = perf_counter() + WARM_UP_S
        self._until = self._from + self._measured_s
        async with asyncio.TaskGroup() as self._tasks:
            self._looking: list[asyncio.Task[None]] = []
            playing = [self._tasks.create_task(self._play(*seat)) for seat in seats]
            await asyncio.sleep(WARM_UP_S)
            self._server.announce()
            before = self._reading()
            await asyncio.sleep(self._measured_s)
            spent, kibibytes = self._reading().since(before), self._server.kibibytes()
            with suppress(TimeoutError):
                async with asyncio.timeout(GRACE_S):
                    await asyncio.wait(playing)
                    for watcher in watchers:
                        await watcher.hear_of(len(self._wins))
            for task in playing + self._looking:
                task.cancel()
        delays = [
            max(watcher.heard_of(number) for watcher in watchers) - sent
            for number, sent in enumerate(sorted(self._wins), start=1)
        ]
        await asyncio.gather(*(browser.close() for browser in self._browsers))
        trips = [seconds * 1000 for seconds in self._round_trips]
        p99, stolen = percentile(trips, 99), spent.stolen_s / spent.wall_s
        short = max(0, 100 - 100 * len(trips) / (len(seats) * self._measured_s / THINK_S))
        label = f"Round trip p99, {len(seats):,} playing and {len(watchers)} watching"
        return [
            Figure("move_p99_ms", label, "ms", p99),
            Figure("move_median_ms", "  median", "ms", percentile(trips, 50)),
            Figure("inputs_per_s", "  inputs answered", "/s", spent.inputs / spent.wall_s),
            # A seat sends nothing while it waits, which would flatter the round trip.
            Figure("inputs_short_percent", "  inputs left unsent", "%", short),
            Figure("newcomer_p99_s", "  a newcomer's wait, p99", "s", percentile(self._starts, 99)),
            Figure("wins_per_s", "  wins", "/s", len(delays) / (WARM_UP_S + self._measured_s)),
            Figure("busy_cores", "  server's load", "core", spent.cpu_s / spent.wall_s),
            Figure("input_cpu_us", "  its CPU per input", "µs", spent.cpu_s / spent.inputs * 1e6),
            Figure("busy_mib", "  its memory at the end", "MiB", kibibytes / 1024),
            Figure("stolen_cores", "  taken by the virtual machine's host", "core", stolen),
            Figure("win_to_watchers_s", "  a win to the last watcher, worst", "s", max(delays)),
        ]

    def _reading(self) -> _Reading:
        cpu_s = self._server.cpu_seconds()
        return _Reading(perf_counter(), cpu_s, _stolen_seconds(), self._answered)

    def _browser(self, token: str = "") -> Browser:
        self._browsers.append(Browser(self._server.url, token, self._chance.choice(LANGUAGES)))
        return self._browsers[-1]

    async def _resume(self, seat: _Seat) -> tuple[Browser, Table, list[Step]]:
        browser = self._browser(seat.token)
        browser.html = self._page  # They loaded it before the run.
        table = browser.sit(seat.path)
        await table.dealt()
        return browser, table, seat.steps_left

    async def _watch(self, token: str) -> "_Watcher":
        watcher, browser = _Watcher(), self._browser(token)
        browser.on_push = watcher.read
        await browser.visit("/leaderboard/")
        watcher.read(browser.html)
        await browser.connected()
        return watcher

    async def _play(self, browser: Browser, table: Table, steps: list[Step]) -> None:
        left, sent_so_far, seated = list(steps), self._chance.randrange(HINT_EVERY), 0.0
        due = self._from - WARM_UP_S + self._chance.uniform(0, THINK_S)
        # One that is late is still sent, until it is a whole turn too late for the measured time.
        while due < self._until and perf_counter() < self._until + THINK_S:
            await asyncio.sleep(due - perf_counter())
            sent_so_far += 1
            step = left.pop(0) if sent_so_far % HINT_EVERY else HINT
            sent = perf_counter()
            try:
                await table.play(step)
            finally:
                if due >= self._from:
                    # From when it was due, so that a stall can't hide by holding the next move up.
                    # But waiting for Start is no move's round trip.
                    self._round_trips.append(perf_counter() - max(due, seated))
            self._answered += 1
            if not left:
                table.require_won()
                self._wins.append(sent)
                self._looking.append(self._tasks.create_task(self._look(browser, table)))
                browser, left = self._browser(), list(next(self._lines))
                table, seated = await self._arrive(browser), perf_counter()
            due += THINK_S

    async def _arrive(self, browser: Browser) -> Table:
        arrived = perf_counter()
        try:
            while not browser.html:
                with suppress(ClientError):  # A busy server says to try again.
                    await browser.visit("/daily/")
                await asyncio.sleep(ON_START_SCREEN_S)
            table = browser.press_start()
            await table.dealt()
        finally:
            self._starts.append(perf_counter() - arrived - ON_START_SCREEN_S)
        return table

    async def _look(self, browser: Browser, table: Table) -> None:
        with suppress(ClientError):
            await look_at_result(
                browser, await table.review_link(), opens_analysis=next(self._winners) % 5 == 0
            )
        await browser.close()


def _stolen_seconds() -> float:
    """A run in which the host took much measures the neighbours."""
    return getattr(psutil.cpu_times(), "steal", 0.0)


class _Watcher:
    """Their result is slower than any win to come, so each one changes their own rank."""

    def __init__(self) -> None:
        self._ranks: list[int] = []
        self._times: list[float] = []
        self._has_read = asyncio.Event()

    def read(self, html: str) -> None:
        if own := _OWN_RANK.search(html):
            self._ranks.append(int(own[1] or own[2]))
            self._times.append(perf_counter())
            self._has_read.set()

    async def hear_of(self, wins: int) -> None:
        while self._ranks[-1] < self._ranks[0] + wins:
            self._has_read.clear()
            await self._has_read.wait()

    def heard_of(self, wins: int) -> float:
        """When their own rank first showed this many, or else now."""
        place = bisect_left(self._ranks, self._ranks[0] + wins)
        return self._times[place] if place < len(self._times) else perf_counter()
