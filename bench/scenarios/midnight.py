"""Everybody at once, when the daily turns."""

import asyncio
from collections.abc import Awaitable, Callable
from time import perf_counter
from typing import NamedTuple

from aiohttp import ClientError, ClientSession, WSMessageTypeError

from bench.harness import seeding
from bench.harness.clients import Guest, a_few_at_a_time, network, socket_in
from bench.harness.figures import Figure, percentile
from bench.harness.servers import Running, Site
from leaderboard.dailies import days

PLAYERS = 2000
WITHIN_S = 10
GIVE_UP_S = 45  # As the page does.
AT_ONCE = 100  # Enough to keep the server saturated.
SATURATED_S = 10


class _Wait(NamedTuple):
    in_all: float
    after_start: float
    on_the_clock: float


class _Newcomer:
    def __init__(self, session: ClientSession) -> None:
        self._guest = Guest(session)

    async def arrive(self) -> None:
        self._page = await self._guest.fetch("/daily/")
        self._standings = await self._guest.connect(socket_in(self._page, "/ws/leaderboard/"))

    async def press_start(self, due: float) -> _Wait:
        pressed = perf_counter()
        leaving = asyncio.create_task(self._standings.close())
        while True:
            try:
                self._board = await self._guest.sit(socket_in(self._page, "/ws/start/"))
                break
            except WSMessageTypeError:  # Closed, and the page would try again.
                if perf_counter() > pressed + GIVE_UP_S:
                    raise
        now = perf_counter()
        await leaving
        return _Wait(now - due, now - pressed, self._board.first_ms / 1000)

    async def arrive_and_start(self, due: float) -> _Wait:
        await self.arrive()
        return await self.press_start(due)

    async def come_and_go(self) -> None:
        await self.arrive_and_start(0)
        await self._board.socket.close()


def all_press_start(site: Site) -> list[Figure]:
    """They are on the start screen, watching its standings."""
    waits = _measure(site, _Newcomer.press_start, have_arrived=True)
    return _figures("midnight", "press Start", waits)


def all_arrive(site: Site) -> list[Figure]:
    """They ask for the start screen, and press Start as soon as it has come."""
    waits = _measure(site, _Newcomer.arrive_and_start, have_arrived=False)
    after_start = percentile([wait.after_start for wait in waits], 99)
    return [
        *_figures("arrival", "arrive and start", waits),
        Figure("arrival_start_p99_s", "  after Start, p99", "s", after_start),
    ]


def saturated(site: Site) -> list[Figure]:
    """Each who gets their first card leaves, and makes room for the next."""

    async def one_after_another(session: ClientSession, until: float) -> int:
        count = 0
        while perf_counter() < until:
            await _Newcomer(session).come_and_go()
            count += 1
        return count

    async def run(server: Running) -> float:
        async with network(server) as session:
            await _evening_before(session)
            began = perf_counter()
            queues = (one_after_another(session, began + SATURATED_S) for _ in range(AT_ONCE))
            # Until the last is through. They finish in waves, which a fixed window would cut.
            return sum(await asyncio.gather(*queues)) / (perf_counter() - began)

    seeding.deal_daily(days.today())
    return [Figure("arrivals_per_s", "Arrivals", "/s", asyncio.run(run(site.serve())))]


async def _evening_before(session: ClientSession) -> None:
    await a_few_at_a_time(lambda _: _Newcomer(session).arrive_and_start(0), range(50))


def _measure(
    site: Site, act: Callable[[_Newcomer, float], Awaitable[_Wait]], *, have_arrived: bool
) -> list[_Wait]:
    """Leaves out those who met an error."""

    async def in_time(newcomer: _Newcomer, due: float) -> _Wait | None:
        await asyncio.sleep(due - perf_counter())
        try:
            return await act(newcomer, due)
        except (ClientError, TimeoutError, TypeError):
            return None

    async def run(server: Running) -> list[_Wait | None]:
        async with network(server) as session:
            await _evening_before(session)
            crowd = [_Newcomer(session) for _ in range(PLAYERS)]
            if have_arrived:
                await a_few_at_a_time(_Newcomer.arrive, crowd)
            now = perf_counter()
            dues = (now + WITHIN_S * number / PLAYERS for number in range(PLAYERS))
            return await asyncio.gather(*map(in_time, crowd, dues))

    seeding.deal_daily(days.today())  # As it has been for days, by midnight.
    return list(filter(None, asyncio.run(run(site.serve()))))


def _figures(key: str, doing: str, waits: list[_Wait]) -> list[Figure]:
    in_all, _, on_the_clock = map(list, zip(*waits, strict=True))
    return [
        Figure(f"{key}_errors", f"Errors when 2,000 {doing} in 10 s", "", PLAYERS - len(waits), 0),
        Figure(f"{key}_p99_s", "  to the first card, p99", "s", percentile(in_all, 99)),
        Figure(f"{key}_median_s", "  median", "s", percentile(in_all, 50)),
        Figure(f"{key}_clock_p99_s", "  on the clock, p99", "s", percentile(on_the_clock, 99)),
    ]
