"""Many players at once, who reconnect and resend as the page does."""

import asyncio
import json
import re
import secrets
from contextlib import suppress

import httpx
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from game.engine.moves import Removal, parse_move
from tests.support.markup import socket_path

OUTAGES = (OSError, TimeoutError, WebSocketException, httpx.HTTPError)


def script(position, line):
    """The messages' fields for a line in which `undo` follows only draws."""
    steps, before = [], position
    for word in line:
        move = None if word == "undo" else parse_move(word)
        slots = move.slots if isinstance(move, Removal) else ()
        steps.append({"do": word, "cards": " ".join(str(position.in_play()[s]) for s in slots)})
        before, position = position, position.after(move) if move else before
    return steps


class StubbornPlayer:
    """Sends each input until it is acknowledged, and never again after that."""

    def __init__(self, servers, chance, pause_s):
        self._servers, self._chance, self._pause_s = servers, chance, pause_s
        self._cookies = {"guest": secrets.token_hex(16), "csrftoken": secrets.token_hex(16)}
        self.page = secrets.token_hex(8)
        self.acked = self.connects = 0

    async def start_daily(self, day):
        self.path = socket_path(await self.request("POST", f"/daily/{day}/start/"))

    async def play(self, steps):
        while self.acked < len(steps):
            with suppress(*OUTAGES):
                await self._play_until_cut_off(steps)
            await asyncio.sleep(self._chance.random())

    async def _play_until_cut_off(self, steps):
        async with self._connect(f"{self.path}?page={self.page}") as socket:
            await self._read(socket)
            self.connects += 1
            while (sent := self.acked) < len(steps):
                # Two at a time, so that an outage finds inputs in every stage of their journey.
                for number, step in enumerate(steps[sent : sent + 2], start=sent + 1):
                    await socket.send(json.dumps(step | {"n": number, "acked": sent}))
                while self.acked < number:
                    await self._read(socket)
                await asyncio.sleep(self._pause_s * self._chance.uniform(0.5, 1.5))

    async def _read(self, socket):
        self._hear(await asyncio.wait_for(socket.recv(), 6))

    def _hear(self, frame):
        assert '"did":"refused"' not in frame, frame
        self.acked = max(self.acked, int(re.search(r'"acked":(\d+)', frame)[1]))

    async def request(self, method, path, **fields):
        token = {"X-CSRFToken": self._cookies["csrftoken"]}
        options = {"trust_env": False, "verify": False, "follow_redirects": True, "timeout": 60}
        async with httpx.AsyncClient(cookies=self._cookies, headers=token, **options) as http:
            response = await http.request(method, self._any_server() + path, data=fields)
        return response.raise_for_status().text

    def _connect(self, path):
        server, cookie = self._any_server(), {"Cookie": f"guest={self._cookies['guest']}"}
        options = {"origin": server, "proxy": None, "open_timeout": 5, "close_timeout": 0}
        return connect(server.replace("http", "ws") + path, additional_headers=cookie, **options)

    def _any_server(self):
        return self._chance.choice(self._servers).url
