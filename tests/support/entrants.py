"""A tournament's players, who keep its room open through outages as the page does."""

import asyncio
import re
import secrets
from contextlib import suppress

from tests.support.crowd import OUTAGES, StubbornPlayer
from tests.support.markup import status_in
from tests.support.tournaments import table_in


class TimeCalled(Exception):
    pass


class StubbornEntrant(StubbornPlayer):
    def __init__(self, name, *arguments, **options):
        super().__init__(*arguments, **options)
        self.name, self.path = name, ""
        self.games = []  # Each one's key, page, steps, and how many of them were accepted.
        self.own_line = None  # Place, name and points, once the tournament is over.
        self._summoned_to = ""

    async def stay_to_the_end(self, address):
        while not self.own_line:
            with suppress(*OUTAGES):
                await self._follow(address)
            await asyncio.sleep(self._chance.random())

    async def play_round(self, steps):
        self.acked = 0
        while self._summoned_to in ("", self.path):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        self.path, self.page = self._summoned_to, secrets.token_hex(8)
        with suppress(TimeCalled):
            await self.play(steps)
        self.games.append((self.path.split("/")[-2], self.page, steps, self.acked))

    async def _follow(self, address):
        async with self._connect(f"/ws{address}?lang=en") as socket:
            async for frame in socket:
                if summons := re.search(r'data-game="([^"]+)"', frame):
                    self._summoned_to = summons[1]
                if 'class="podium' in frame:
                    [self.own_line] = {line for line in table_in(frame) if line[1] == self.name}
                    return

    async def _read(self, socket):
        while status_in(frame := await asyncio.wait_for(socket.recv(), 6))["status"] == "dealing":
            pass
        status = status_in(frame)
        if status["status"] == "time-up":
            # A refused move is acknowledged too.
            self.acked = max(self.acked, status["acked"] - (status["did"] == "refused"))
            raise TimeCalled
        self._hear(frame)
