"""Scripted guests, who make the requests and send the messages that the page does."""

import asyncio
import json
import re
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from functools import cache
from html import unescape
from typing import TypeVar

from aiohttp import ClientSession, ClientWebSocketResponse, DummyCookieJar, TCPConnector

from bench.harness.servers import Running
from tests.support.crowd import script
from tests.support.deals import dealt

T = TypeVar("T")
R = TypeVar("R")

Step = dict[str, str]
HINT: Step = {"do": "hint"}
PATIENCE_S = 120
_SOCKET = re.compile(r'data-socket="([^"]*)"')
_RECONNECT = re.compile(r'"socket":"([^"]*)"')
_CLOCK = re.compile(r'"ms":(\d+)')
_PROBE = re.compile(r'"frame":(\d+),[^>]*"probe":true')
_ANSWER = re.compile(r'"acked":(\d+),"did":"([\w-]*)"')


@asynccontextmanager
async def network(server: Running) -> AsyncIterator[ClientSession]:
    options = {"Origin": server.url, "Accept-Encoding": "gzip"}
    async with ClientSession(
        server.url, connector=TCPConnector(limit=0), cookie_jar=DummyCookieJar(), headers=options
    ) as session:
        yield session


async def a_few_at_a_time(do: Callable[[T], Awaitable[R]], items: Iterable[T]) -> list[R]:
    room = asyncio.Semaphore(16)

    async def in_turn(item: T) -> R:
        async with room:
            return await do(item)

    return await asyncio.gather(*map(in_turn, items))


@cache
def steps_of(deal: str, line: str) -> list[Step]:
    steps: list[Step] = script(dealt(deal), line.split())
    return steps


class Guest:
    def __init__(self, session: ClientSession, token: str = "", language: str = "da") -> None:
        self._session, self._language = session, language
        self._csrf = secrets.token_hex(16)
        self._headers = {
            "Cookie": f"guest={token or secrets.token_hex(16)}; csrftoken={self._csrf}",
            "Accept-Language": language,
        }

    async def fetch(self, path: str) -> str:
        request = self._session.get(path, headers=self._headers, raise_for_status=True)
        async with request as response:
            return await response.text()

    async def post(self, path: str, **fields: object) -> str:
        """As htmx does. Returns the answer, which for a redirect is the next page."""
        headers = self._headers | {"X-CSRFToken": self._csrf, "HX-Request": "true"}
        request = self._session.post(path, data=fields, headers=headers, raise_for_status=True)
        async with request as response:
            return await response.text()

    async def connect(self, path: str) -> ClientWebSocketResponse:
        query = f"{'&' if '?' in path else '?'}lang={self._language}&page={secrets.token_hex(8)}"
        # Browsers offer compression, though daphne never takes it up.
        return await self._session.ws_connect(path + query, headers=self._headers, compress=15)

    async def sit(self, path: str) -> "Board":
        """Returns once the cards have come, which in a race is after the countdown."""
        socket = await self.connect(path)
        first = frame = await socket.receive_str(timeout=PATIENCE_S)
        while '"status":"dealing"' in frame:
            await _answer_probe(socket, frame)
            frame = await socket.receive_str(timeout=PATIENCE_S)
        if 'data-card="' not in frame:
            raise RuntimeError(f"No board came from {path}.")
        await _answer_probe(socket, frame)
        return Board(socket, _RECONNECT.findall(first)[0], int(_CLOCK.findall(frame)[0]))

    async def deal(self, deal: str) -> "Board":
        return await self.sit(socket_in(await self.fetch(f"/play/?deal={deal.replace(' ', '+')}")))

    async def start_daily(self) -> "Board":
        return await self.sit(socket_in(await self.fetch("/daily/"), "/ws/start/"))


class Board:
    def __init__(self, socket: ClientWebSocketResponse, path: str, first_ms: int) -> None:
        self.socket, self.path, self.first_ms = socket, path, first_ms
        self.sent = 0

    async def send(self, step: Step) -> None:
        self.sent += 1
        await self.socket.send_str(message(step, self.sent))

    async def play(self, *steps: Step) -> str:
        """Waits for each answer, and returns the last. Anything but acceptance is an error."""
        frame = ""
        for step in steps:
            await self.send(step)
            frame = await self.socket.receive_str(timeout=PATIENCE_S)
            while (answer := _ANSWER.search(frame)) and int(answer[1]) < self.sent:
                await _answer_probe(self.socket, frame)  # It says that the line has become slow.
                frame = await self.socket.receive_str(timeout=PATIENCE_S)
            if not answer or int(answer[1]) != self.sent or answer[2] in ("", "refused"):
                raise RuntimeError(f"{step} was not accepted: {frame[:1000]}")
            await _answer_probe(self.socket, frame)
        return frame

    async def win(self, steps: list[Step]) -> None:
        require_won(await self.play(*steps))


async def _answer_probe(socket: ClientWebSocketResponse, frame: str) -> None:
    if probe := _PROBE.search(frame):
        await socket.send_str(f"pong {probe[1]}")


def message(step: Step, counter: int) -> str:
    return json.dumps(step | {"n": counter, "acked": counter - 1})


def require_won(frame: str) -> None:
    if '"status":"won"' not in frame:
        raise RuntimeError(f"The game was not won: {frame[:1000]}")


def socket_in(page: str, under: str = "/ws/") -> str:
    return unescape(next(path for path in _SOCKET.findall(page) if path.startswith(under)))
