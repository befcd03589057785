"""Many players on the daily at once."""

import asyncio
import random
import re
from bisect import bisect_left
from time import perf_counter
from typing import NamedTuple

import psutil
from aiohttp import ClientWebSocketResponse

from bench import history
from bench.figures import Figure, percentile
from bench.players import (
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
from bench.site import Running, Site
from leaderboard.dailies import days

PLAYERS = 2000
WATCHERS = 500
THINK_S = 2
HINT_EVERY = 50
WARM_UP_S = 4
MEASURED_S = 30
EARLIER_RESULTS = 5000
_OWN_RANK = re.compile(r'data-rank="(\d+)"[^>]* data-me')


def half_as_busy_day(site: Site) -> list[Figure]:
    return [f._replace(key=f"half_{f.key}") for f in busy_day(site, PLAYERS // 2)]


def busy_day(site: Site, count: int = PLAYERS) -> list[Figure]:
    history.results(days.today(), history.guests(EARLIER_RESULTS))
    # Slower than any win to come, so that each one changes every watcher's own rank.
    watchers = history.guests(WATCHERS)
    history.results(days.today(), watchers, slower_by_ms=3_600_000)
    history.derive()
    # Some way into their games, so that those finish at a steady rate.
    line, players = history.DAILY_LINE.split(), history.guests(count)
    made = [number % len(line) for number in range(count)]
    games = [(each, history.DAILY_DEAL, line[:n]) for each, n in zip(players, made, strict=True)]
    paths = history.unfinished_games(games, days.today())
    seats = list(map(_Seat, (player.token for player in players), paths, made))
    return asyncio.run(_BusyDay(site.serve()).run(seats, [watcher.token for watcher in watchers]))


class _Seat(NamedTuple):
    token: str
    path: str
    moves_made: int


class _BusyDay:
    """Whoever wins is replaced by a new guest, who loads the start screen and presses Start."""

    def __init__(self, server: Running) -> None:
        self._server = server
        self._steps = steps_of(history.DAILY_DEAL, history.DAILY_LINE)
        self._chance = random.Random(13)
        self._round_trips: list[float] = []
        self._starts: list[float] = []  # From asking for the start screen to the first card.
        self._wins: list[float] = []  # When each winning move was sent.

    async def run(self, taken: list[_Seat], tokens: list[str]) -> list[Figure]:
        async with network(self._server) as self._session:
            seats = await a_few_at_a_time(self._resume, taken)
            watchers = await a_few_at_a_time(self._watch, tokens)
            await asyncio.sleep(1)  # For their first ranks, from which wins are counted.
            self._from = perf_counter() + WARM_UP_S
            self._until = self._from + MEASURED_S
            async with asyncio.TaskGroup() as tasks:
                reading = [tasks.create_task(watcher.read()) for watcher in watchers]
                playing = [tasks.create_task(self._play(*seat)) for seat in seats]
                await asyncio.sleep(WARM_UP_S)
                began, stolen_before = self._server.cpu_seconds(), _stolen_seconds()
                await asyncio.sleep(MEASURED_S)
                load = (self._server.cpu_seconds() - began) / MEASURED_S
                stolen = (_stolen_seconds() - stolen_before) / MEASURED_S
                await asyncio.wait(playing)
                await asyncio.sleep(3)
                for task in reading:
                    task.cancel()
        trips = [seconds * 1000 for seconds in self._round_trips]
        delays = [
            max(watcher.heard_of(number) for watcher in watchers) - sent
            for number, sent in enumerate(sorted(self._wins), start=1)
        ]
        p99 = percentile(trips, 99)
        short = max(0, 100 - 100 * len(trips) / (len(seats) * MEASURED_S / THINK_S))
        label = f"Round trip p99, {len(seats):,} playing and {WATCHERS} watching"
        return [
            Figure("move_p99_ms", label, "ms", p99, 50),
            Figure("move_median_ms", "  median", "ms", percentile(trips, 50)),
            Figure("inputs_per_s", "  inputs answered", "/s", len(trips) / MEASURED_S),
            # A seat sends nothing while its newcomer waits, which would flatter the round trip.
            Figure("inputs_short_percent", "  short of the load asked for", "%", short, 1),
            Figure("newcomer_p99_s", "  a newcomer's wait, p99", "s", percentile(self._starts, 99)),
            Figure("wins_per_s", "  wins", "/s", len(delays) / (WARM_UP_S + MEASURED_S)),
            Figure("busy_cores", "  server's load", "core", load),
            Figure("stolen_cores", "  taken by the virtual machine's host", "core", stolen),
            Figure(
                "win_to_watchers_s", "  from a win to the last watcher, worst", "s", max(delays), 1
            ),
        ]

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

    def heard_of(self, wins: int) -> float:
        """When their own rank first showed this many."""
        return self._times[bisect_left(self._ranks, self._ranks[0] + wins)]
