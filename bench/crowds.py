"""Many players on the daily at once."""

import asyncio
import random
import re
from bisect import bisect_left
from time import perf_counter

from aiohttp import ClientError, ClientSession, ClientWebSocketResponse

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
from leaderboard import days

PLAYERS = 2000
WATCHERS = 500
THINK_S = 2
HINT_SHARE = 1 / 50
WARM_UP_S = 4
MEASURED_S = 40
EARLIER_RESULTS = 5000
MIDNIGHT_S = 10
_OWN_RANK = re.compile(r'data-rank="(\d+)"[^>]* data-me')


def busy_day(site: Site) -> list[Figure]:
    history.results(days.today(), history.guests(EARLIER_RESULTS))
    # Slower than any win to come, so that each one changes every watcher's own rank.
    watchers = history.guests(WATCHERS)
    history.results(days.today(), watchers, ms=3_600_000)
    history.derive()
    return asyncio.run(_BusyDay(site.serve()).run([watcher.token for watcher in watchers]))


class _BusyDay:
    """Whoever wins is replaced by a new guest, who presses Start."""

    def __init__(self, server: Running) -> None:
        self._server = server
        self._steps = steps_of(history.DAILY_DEAL, history.DAILY_LINE)
        self._chance = random.Random(13)
        self._round_trips: list[float] = []
        self._wins: list[float] = []  # When each winning move was sent.

    async def run(self, tokens: list[str]) -> list[Figure]:
        async with network(self._server) as self._session:
            seats = await a_few_at_a_time(self._sit_down_partway, range(PLAYERS))
            watchers = await a_few_at_a_time(self._watch, enumerate(tokens))
            await asyncio.sleep(1)  # For their first ranks, from which wins are counted.
            self._from = perf_counter() + WARM_UP_S
            self._until = self._from + MEASURED_S
            async with asyncio.TaskGroup() as tasks:
                reading = [tasks.create_task(watcher.read()) for watcher in watchers]
                playing = [tasks.create_task(self._play(*seat)) for seat in seats]
                await asyncio.sleep(WARM_UP_S)
                began = self._server.cpu_seconds()
                await asyncio.sleep(MEASURED_S)
                load = (self._server.cpu_seconds() - began) / MEASURED_S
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
        return [
            Figure("move_p99_ms", "Round trip p99, 2,000 playing and 500 watching", "ms", p99, 50),
            Figure("move_median_ms", "  median", "ms", percentile(trips, 50)),
            Figure("inputs_per_s", "  inputs answered", "/s", len(trips) / MEASURED_S),
            Figure("wins_per_s", "  wins", "/s", len(delays) / (WARM_UP_S + MEASURED_S)),
            Figure("busy_cores", "  server's load", "core", load),
            Figure(
                "win_to_watchers_s", "  from a win to the last watcher, worst", "s", max(delays), 1
            ),
        ]

    async def _sit_down_partway(self, number: int) -> tuple[Board, list[Step]]:
        """So that games finish at a steady rate."""
        board = await Guest(self._session, language=_language(number)).start_daily(days.today())
        played = number % len(self._steps)
        await board.play(*self._steps[:played])
        return board, self._steps[played:]

    async def _watch(self, numbered: tuple[int, str]) -> "_Watcher":
        guest = Guest(self._session, numbered[1], _language(numbered[0]))
        return _Watcher(await guest.connect(socket_in(await guest.fetch("/leaderboard/"))))

    async def _play(self, board: Board, steps: list[Step]) -> None:
        left, due = list(steps), perf_counter() + self._chance.uniform(0, THINK_S)
        while due < self._until:
            await asyncio.sleep(due - perf_counter())
            step = HINT if self._chance.random() < HINT_SHARE else left.pop(0)
            sent = perf_counter()
            frame = await board.play(step)
            if due >= self._from:
                # From when it was due, so that a stall can't hide by holding the next move up.
                self._round_trips.append(perf_counter() - due)
            if not left:
                require_won(frame)
                self._wins.append(sent)
                await board.socket.close()
                board, left = await self._sit_down_partway(0)
            due += THINK_S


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


def _language(number: int) -> str:
    return "en" if number % 4 == 3 else "da"


def midnight(site: Site) -> list[Figure]:
    history.deal_daily(days.today())  # As it has been for days, by midnight.
    return asyncio.run(_press_start(site.serve()))


async def _press_start(server: Running) -> list[Figure]:
    async def first_card(session: ClientSession, due: float) -> float | None:
        await asyncio.sleep(due - perf_counter())
        try:
            boards.append(await Guest(session).start_daily(days.today()))
        except (ClientError, TimeoutError, TypeError):
            return None
        return perf_counter() - due

    boards: list[Board] = []
    async with network(server) as session:
        await a_few_at_a_time(lambda _: first_card(session, 0), range(50))  # The evening before.
        now = perf_counter()
        dues = (now + MIDNIGHT_S * number / PLAYERS for number in range(PLAYERS))
        waits = await asyncio.gather(*(first_card(session, due) for due in dues))
    served = [wait for wait in waits if wait is not None]
    return [
        Figure(
            "midnight_errors", "Errors when 2,000 press Start in 10 s", "", waits.count(None), 0
        ),
        Figure("midnight_p99_s", "  to a playable board, p99", "s", percentile(served, 99)),
        Figure("midnight_median_s", "  median", "s", percentile(served, 50)),
    ]
