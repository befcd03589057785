"""Many players on the daily at once."""

import asyncio
import random
import re
from bisect import bisect_left
from time import perf_counter
from typing import NamedTuple

import psutil
from aiohttp import ClientWebSocketResponse

from bench.harness import seeding
from bench.harness.clients import (
    HINT,
    Board,
    Guest,
    Step,
    a_few_at_a_time,
    network,
    require_won,
    socket_in,
    steps_of,
)
from bench.harness.figures import Figure, percentile
from bench.harness.servers import Running, Site
from leaderboard.dailies import days
from tests.support.waiting import eventually

THINK_S = 2
HINT_EVERY = 50
WARM_UP_S = 4
EARLIER_RESULTS = 5000
_OWN_RANK = re.compile(r'data-rank="(\d+)"[^>]* data-me')


class Crowd(NamedTuple):
    players: int = 2000
    watchers: int = 500
    measured_s: int = 30


def busy_day(site: Site) -> list[Figure]:
    return _measure(site, Crowd())


def half_as_busy_day(site: Site) -> list[Figure]:
    return [f._replace(key=f"half_{f.key}") for f in _measure(site, Crowd(players=1000))]


def briefly(site: Site) -> list[Figure]:
    """One turn in the comparison of servers."""
    return _measure(site, Crowd(players=1000, watchers=250, measured_s=12))


def _measure(site: Site, crowd: Crowd) -> list[Figure]:
    seeding.results(days.today(), seeding.guests(EARLIER_RESULTS))
    # Slower than any win to come, so that each one changes every watcher's own rank.
    watchers = seeding.guests(crowd.watchers)
    seeding.results(days.today(), watchers, slower_by_ms=3_600_000)
    seeding.derive()
    # Some way into their games, so that those finish at a steady rate.
    line, players = seeding.DAILY_LINE.split(), seeding.guests(crowd.players)
    made = [number % len(line) for number in range(crowd.players)]
    games = [(each, seeding.DAILY_DEAL, line[:n]) for each, n in zip(players, made, strict=True)]
    paths = seeding.unfinished_games(games, days.today())
    seats = list(map(_Seat, (player.token for player in players), paths, made))
    day = _BusyDay(site.serve(), crowd.measured_s)
    return asyncio.run(day.run(seats, [watcher.token for watcher in watchers]))


class _Seat(NamedTuple):
    token: str
    path: str
    moves_made: int


class _Reading(NamedTuple):
    wall_s: float
    cpu_s: float
    stolen_s: float
    inputs: float

    def since(self, earlier: "_Reading") -> "_Reading":
        return _Reading(*(now - then for now, then in zip(self, earlier, strict=True)))


class _BusyDay:
    """Whoever wins is replaced by a new guest, who loads the start screen and presses Start."""

    def __init__(self, server: Running, measured_s: int) -> None:
        self._server, self._measured_s = server, measured_s
        self._steps = steps_of(seeding.DAILY_DEAL, seeding.DAILY_LINE)
        self._chance = random.Random(13)
        self._answered = 0
        self._round_trips: list[float] = []
        self._starts: list[float] = []  # From asking for the start screen to the first card.
        self._wins: list[float] = []  # When each winning move was sent.

    async def run(self, taken: list[_Seat], tokens: list[str]) -> list[Figure]:
        async with network(self._server) as self._session:
            seats = await a_few_at_a_time(self._resume, taken)
            watchers = await a_few_at_a_time(self._watch, tokens)
            await asyncio.sleep(1)  # For their first ranks, from which wins are counted.
            self._from = perf_counter() + WARM_UP_S
            self._until = self._from + self._measured_s
            async with asyncio.TaskGroup() as tasks:
                reading = [tasks.create_task(watcher.read()) for watcher in watchers]
                playing = [tasks.create_task(self._play(*seat)) for seat in seats]
                await asyncio.sleep(WARM_UP_S)
                before = self._reading()
                await asyncio.sleep(self._measured_s)
                spent, kibibytes = self._reading().since(before), self._server.kibibytes()
                await asyncio.wait(playing)
                await asyncio.to_thread(
                    eventually, lambda: all(each.has_heard_of(len(self._wins)) for each in watchers)
                )
                for task in reading:
                    task.cancel()
        trips = [seconds * 1000 for seconds in self._round_trips]
        delays = [
            max(watcher.heard_of(number) for watcher in watchers) - sent
            for number, sent in enumerate(sorted(self._wins), start=1)
        ]
        p99, stolen = percentile(trips, 99), spent.stolen_s / spent.wall_s
        short = max(0, 100 - 100 * len(trips) / (len(seats) * self._measured_s / THINK_S))
        label = f"Round trip p99, {len(seats):,} playing and {len(watchers)} watching"
        return [
            Figure("move_p99_ms", label, "ms", p99),
            Figure("move_median_ms", "  median", "ms", percentile(trips, 50)),
            Figure("inputs_per_s", "  inputs answered", "/s", len(trips) / self._measured_s),
            # A seat sends nothing while its newcomer waits, which would flatter the round trip.
            Figure("inputs_short_percent", "  short of the load asked for", "%", short, 1),
            Figure("newcomer_p99_s", "  a newcomer's wait, p99", "s", percentile(self._starts, 99)),
            Figure("wins_per_s", "  wins", "/s", len(delays) / (WARM_UP_S + self._measured_s)),
            Figure("busy_cores", "  server's load", "core", spent.cpu_s / spent.wall_s),
            Figure("input_cpu_us", "  its CPU per input", "µs", spent.cpu_s / spent.inputs * 1e6),
            Figure("busy_mib", "  its memory at the end", "MiB", kibibytes / 1024),
            Figure("stolen_cores", "  taken by the virtual machine's host", "core", stolen),
            Figure(
                "win_to_watchers_s", "  from a win to the last watcher, worst", "s", max(delays), 1
            ),
        ]

    def _reading(self) -> _Reading:
        cpu_s = self._server.cpu_seconds()
        return _Reading(perf_counter(), cpu_s, _stolen_seconds(), self._answered)

    async def _resume(self, seat: _Seat) -> tuple[Board, list[Step]]:
        return await self._guest(seat.token).sit(seat.path), self._steps[seat.moves_made :]

    def _guest(self, token: str = "") -> Guest:
        return Guest(self._session, token, self._chance.choice(("da", "da", "da", "en")))

    async def _watch(self, token: str) -> "_Watcher":
        guest = self._guest(token)
        return _Watcher(await guest.connect(socket_in(await guest.fetch("/leaderboard/"))))

    async def _play(self, board: Board, steps: list[Step]) -> None:
        left, due = list(steps), perf_counter() + self._chance.uniform(0, THINK_S)
        sent_so_far = self._chance.randrange(HINT_EVERY)
        while due < self._until:
            await asyncio.sleep(due - perf_counter())
            sent_so_far += 1
            step = left.pop(0) if sent_so_far % HINT_EVERY else HINT
            sent = perf_counter()
            frame = await board.play(step)
            self._answered += 1
            if due >= self._from:
                # From when it was due, so that a stall can't hide by holding the next move up.
                self._round_trips.append(perf_counter() - due)
            if not left:
                require_won(frame)
                self._wins.append(sent)
                await board.socket.close()
                arrived = perf_counter()
                board, left = await self._guest().start_daily(), list(self._steps)
                self._starts.append(perf_counter() - arrived)
                due = max(due, perf_counter())  # Waiting for Start is no move's round trip.
            due += THINK_S


def _stolen_seconds() -> float:
    """A run in which the host took much measures the neighbours."""
    return getattr(psutil.cpu_times(), "steal", 0.0)


class _Watcher:
    def __init__(self, socket: ClientWebSocketResponse) -> None:
        self._socket = socket
        self._ranks: list[int] = []
        self._times: list[float] = []

    async def read(self) -> None:
        while True:
            if own := _OWN_RANK.search(await self._socket.receive_str()):
                self._ranks.append(int(own[1]))
                self._times.append(perf_counter())

    def has_heard_of(self, wins: int) -> bool:
        return self._ranks[-1] >= self._ranks[0] + wins

    def heard_of(self, wins: int) -> float:
        """When their own rank first showed this many."""
        return self._times[bisect_left(self._ranks, self._ranks[0] + wins)]
