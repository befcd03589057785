"""A bad connection between a page and the real server."""

import asyncio
import json

from tests.support.waiting import eventually


class Wire:
    def __init__(self, one_way_s=0):
        self.one_way_s = one_way_s
        self.connects = 0
        self.lose_up = self.lose_down = 0  # How many of the next frames vanish.
        self.is_dead = False  # Nothing gets through, and nothing closes.
        self.inputs = {}  # By number, since a page that waits long sends them again.
        self._generation = 0
        self._held = None

    async def attach(self, table):
        await table.route_sockets("**/ws/{game,start}/**", self._connect)
        return self

    async def until(self, check):
        """The wire hears of what a page has done a little later."""
        await asyncio.to_thread(eventually, check)

    def strand_open_sockets(self):
        """As after a sleep: they look open for ever, while new ones work."""
        self._generation += 1

    def hold_answers(self):
        self._held = []

    def release_answers(self):
        held, self._held = self._held, None
        for page, message in held:
            page.send(message)

    def _connect(self, page):
        self.connects += 1
        server, generation = page.connect_to_server(), self._generation

        def carry(destination, losses, message):
            if message.startswith("{"):
                sent = json.loads(message)
                self.inputs[sent["n"]] = sent
            if self.is_dead or generation != self._generation:
                return
            if self._held is not None and destination is page:
                self._held.append((page, message))
                return
            if getattr(self, losses) and not message.startswith(("ping", "pong")):
                setattr(self, losses, getattr(self, losses) - 1)
                return
            asyncio.get_running_loop().call_later(self.one_way_s, destination.send, message)

        page.on_message(lambda message: carry(server, "lose_up", message))
        server.on_message(lambda message: carry(page, "lose_down", message))
