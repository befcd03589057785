"""A tournament at people's pace, as its screen and its phones receive it."""

import asyncio
import random
import re
from collections.abc import Callable
from time import perf_counter, time
from typing import NamedTuple

from aiohttp import ClientSession, ClientWebSocketResponse

from bench.harness.clients import (
    PATIENCE_S,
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
from races.models import Race
from races.tournaments.models import MOST_ENTRANTS
from tests.support.tournaments import SETTINGS, any_win, table_in

SMALL_FIELD = 10  # Enough to fill all that a phone shows of the table.
THINK_S = 1
MOVES_BEFORE_THE_END = 8
_RACER = re.compile(r'data-moves="(\d+)".*?<figcaption>([^<]*)', re.S)


class _Round(NamedTuple):
    lags: list[float]  # From sending each move to the screen's showing it.
    phone_bytes_per_s: float
    to_boards: float
    to_cards: float
    to_table: float


class _Page:
    """What a room's socket has brought, and when."""

    def __init__(self, socket: ClientWebSocketResponse) -> None:
        self.frames: list[tuple[float, str]] = []
        self._socket, self._news = socket, asyncio.Event()
        self._reader = asyncio.create_task(self._read())

    def since(self, moment: float) -> list[tuple[float, str]]:
        return [(at, frame) for at, frame in self.frames if at >= moment]

    async def first(self, wanted: Callable[[str], object], since: float) -> tuple[float, str]:
        looked_at = len(self.frames) - len(self.since(since))
        async with asyncio.timeout(PATIENCE_S):
            while not (found := [each for each in self.frames[looked_at:] if wanted(each[1])]):
                looked_at = len(self.frames)
                self._news.clear()
                await self._news.wait()
        return found[0]

    async def close(self) -> None:
        await self._socket.close()
        await self._reader

    async def _read(self) -> None:
        async for message in self._socket:
            self.frames.append((perf_counter(), message.data))
            self._news.set()


class _Phone:
    page: _Page
    board: Board

    def __init__(self, session: ClientSession, address: str, number: int) -> None:
        self.name, self._address = f"Spiller {number:03}", address
        self._guest, self._chance = Guest(session), random.Random(number)
        self.sent_at: list[float] = []

    async def enter(self) -> None:
        await self._guest.fetch(self._address)
        self.page = _Page(await self._guest.connect(f"/ws{self._address}"))
        await self._guest.post(f"{self._address}act/", do="join", nickname=self.name)

    async def sit(self, since: float) -> tuple[float, float]:
        """Returns when the board came, and by the wall clock when its cards did."""
        await self.page.first(lambda frame: 'data-game="/ws/' in frame, since)
        path, fetched = socket_in(await self._guest.fetch(f"{self._address}board/")), perf_counter()
        self.board = await self._guest.sit(path)
        return fetched, time()

    async def play(self, steps: list[Step]) -> None:
        for step in steps:
            await self._think()
            self.sent_at.append(perf_counter())
            frame = await self.board.play(step)
        require_won(frame)

    async def draw_until_stopped(self) -> None:
        """Time may be called on a move, so answers aren't checked."""
        while True:
            await self._think()
            await self.board.send({"do": "undo" if self.board.sent % 2 else "draw"})

    async def _think(self) -> None:
        await asyncio.sleep(THINK_S * self._chance.uniform(0.5, 1.5))


class _Tournament:
    def __init__(self, session: ClientSession) -> None:
        self._session, self._host = session, Guest(session)

    async def gather(self, size: int) -> None:
        path = socket_in(await self._host.post("/race/tournament/"), "/ws/race/")
        self._address = path.removeprefix("/ws").removesuffix("screen/")
        await self._host.post(f"{self._address}host/", **SETTINGS)
        self._screen = _Page(await self._host.connect(path))
        self._phones = [_Phone(self._session, self._address, number) for number in range(size)]
        await a_few_at_a_time(_Phone.enter, self._phones)

    async def play_a_round(self) -> _Round:
        pressed = await self._press("start")
        seating = asyncio.gather(*(phone.sit(pressed) for phone in self._phones))
        race = await asyncio.to_thread(Race.objects.latest, "pk")
        steps = steps_of(race.deal, " ".join(await asyncio.to_thread(any_win, race.deal)))
        boards, cards = zip(*await seating, strict=True)
        await asyncio.gather(*(phone.play(steps) for phone in self._phones))
        last_move = max(phone.sent_at[-1] for phone in self._phones)
        ended = await self._table_shown(pressed)
        received = [frame for phone in self._phones for _, frame in phone.page.since(pressed)]
        return _Round(
            self._lags(pressed),
            len("".join(received).encode()) / len(self._phones) / (ended - pressed),
            max(boards) - pressed,
            max(cards) - race.starts_at.timestamp(),
            ended - last_move,
        )

    async def end_a_round_early(self) -> float:
        """Returns the seconds from the press until everybody has the table."""
        await asyncio.gather(*(phone.board.socket.close() for phone in self._phones))
        pressed = await self._press("start")
        await asyncio.gather(*(phone.sit(pressed) for phone in self._phones))
        moving = [asyncio.create_task(phone.draw_until_stopped()) for phone in self._phones]
        await asyncio.sleep(MOVES_BEFORE_THE_END * THINK_S)
        pressed = await self._press("end")
        ended = await self._table_shown(pressed)
        for task in moving:
            task.cancel()
        return ended - pressed

    async def leave(self) -> None:
        await asyncio.gather(*(phone.board.socket.close() for phone in self._phones))
        await asyncio.gather(self._screen.close(), *(phone.page.close() for phone in self._phones))

    async def _press(self, word: str) -> float:
        pressed = perf_counter()
        if refusal := await self._host.post(f"{self._address}act/", do=word):
            raise RuntimeError(f"{word} was refused: {refusal}")
        return pressed

    async def _table_shown(self, since: float) -> float:
        """When the last of the screen and the phones got it."""
        pages = [self._screen, *(phone.page for phone in self._phones)]
        shown = [
            await page.first(lambda frame: "data-rank" in frame and table_in(frame), since)
            for page in pages
        ]
        if len(table_in(shown[0][1])) != len(self._phones):
            raise RuntimeError("The screen's table lacks somebody.")
        return max(at for at, _ in shown)

    def _lags(self, since: float) -> list[float]:
        shown: dict[str, list[float]] = {phone.name: [] for phone in self._phones}
        for at, frame in self._screen.since(since):
            for moves, name in _RACER.findall(frame):
                shown[name] += [at] * (int(moves) - len(shown[name]))
        # The round's very last moves may show only as the table that takes the racers' place.
        table_at = next(at for at, frame in self._screen.since(since) if table_in(frame))
        return [
            (shown[phone.name][move] if move < len(shown[phone.name]) else table_at) - sent_at
            for phone in self._phones
            for move, sent_at in enumerate(phone.sent_at)
        ]


def full_field(site: Site) -> list[Figure]:
    async def hold(server: Running, size: int) -> tuple[_Round, float]:
        async with network(server) as session:
            tournament = _Tournament(session)
            await tournament.gather(size)
            await asyncio.to_thread(server.wait_until_idle)  # It deals ahead when a room is made.
            measured = await tournament.play_a_round(), await tournament.end_a_round_early()
            await tournament.leave()
        return measured

    server = site.serve()
    small, _ = asyncio.run(hold(server, SMALL_FIELD))
    full, early_end = asyncio.run(hold(server, MOST_ENTRANTS))
    growth = full.phone_bytes_per_s / small.phone_bytes_per_s
    figures = [
        Figure(
            "p99_s", "A move to the screen with 100 playing, p99", "s", percentile(full.lags, 99), 1
        ),
        Figure("median_s", "  median", "s", percentile(full.lags, 50)),
        Figure("worst_s", "  at worst", "s", max(full.lags)),
        Figure("phone_bytes", "From the room to a phone, among 100", "B/s", full.phone_bytes_per_s),
        Figure("small_phone_bytes", "  among 10", "B/s", small.phone_bytes_per_s),
        Figure("phone_growth", "  100 against 10", "×", growth, 1.25),
        Figure("boards_s", "From Start to the last board", "s", full.to_boards),
        Figure("cards_s", "From the countdown's end to the last cards", "s", full.to_cards),
        Figure("table_s", "From the last move to the last table", "s", full.to_table),
        Figure("early_end_s", "From ending a round early to the last table", "s", early_end),
    ]
    return [figure._replace(key=f"tournament_{figure.key}") for figure in figures]
