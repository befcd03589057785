"""A TCP relay on loopback, which can be far away or fall silent."""

import asyncio
import socket
import threading
from contextlib import suppress
from time import monotonic

from tests.support.services import free_port

_CHUNK = 64 * 1024
_CHUNKS_IN_FLIGHT = 1024  # Beyond that, the sender has to wait.


class Relay:
    """`delay_s` is added to the round trip, half in each direction."""

    def __init__(self, target_port, delay_s=0):
        self.port = free_port()
        self._target_port = target_port
        self._one_way_s = delay_s / 2
        self._links = set()
        self._silences_new = False

    def __enter__(self):
        self._listener = socket.create_server(("127.0.0.1", self.port))
        self._listener.setblocking(False)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="relay", daemon=True)
        self._thread.start()
        self._call(self._open())
        return self

    def __exit__(self, *error):
        self._call(self._close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def fall_silent(self, new_too=False):
        """The open connections swallow everything for ever, even a close by either end.

        With `new_too`, so do those that are made before `recover`.
        """
        self._call(self._silence(new_too))

    def recover(self):
        """New connections work again. The silent ones stay silent."""
        self._call(self._recover())

    def _call(self, coroutine):
        asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _open(self):
        self._loop.add_reader(self._listener, self._accept)

    async def _close(self):
        self._loop.remove_reader(self._listener)
        self._listener.close()
        tasks = [link.task for link in self._links]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _silence(self, new_too):
        self._accept()  # Their clients already count them as open.
        self._silences_new |= new_too
        for link in self._links:
            link.is_silent = True

    async def _recover(self):
        self._accept()
        self._silences_new = False

    def _accept(self):
        with suppress(BlockingIOError, ConnectionAbortedError):
            while True:
                client, _ = self._listener.accept()
                link = _Link(client, self._target_port, self._one_way_s, self._silences_new)
                self._links.add(link)
                link.task.add_done_callback(lambda _, link=link: self._forget(link))

    def _forget(self, link):
        self._links.remove(link)
        link.close()


class _Link:
    """A client's connection, and the one to the target that is made for it."""

    def __init__(self, client, target_port, one_way_s, is_silent):
        self.is_silent = is_silent
        self._one_way_s = one_way_s
        self._client, self._target = client, socket.socket()
        for end in (self._client, self._target):
            end.setblocking(False)
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._loop = asyncio.get_running_loop()
        self.task = self._loop.create_task(self._run(target_port))

    def close(self):
        self._client.close()
        self._target.close()

    async def _run(self, target_port):
        with suppress(OSError):
            if self.is_silent:
                while await self._loop.sock_recv(self._client, _CHUNK):
                    pass
            else:
                await self._loop.sock_connect(self._target, ("127.0.0.1", target_port))
                await self._carry_both_ways()
        if self.is_silent:
            await asyncio.Event().wait()  # Open until the relay itself is closed.

    async def _carry_both_ways(self):
        async with asyncio.TaskGroup() as tasks:
            for source, sink in ((self._client, self._target), (self._target, self._client)):
                in_flight = asyncio.Queue(_CHUNKS_IN_FLIGHT)
                tasks.create_task(self._read(source, in_flight))
                tasks.create_task(self._deliver(in_flight, sink))

    async def _read(self, source, in_flight):
        """An empty chunk is the end, and travels like the others."""
        with suppress(OSError):
            while chunk := await self._loop.sock_recv(source, _CHUNK):
                await in_flight.put((monotonic() + self._one_way_s, chunk))
                await asyncio.sleep(0)  # A source that never runs dry would hold the loop.
        await in_flight.put((monotonic() + self._one_way_s, b""))

    async def _deliver(self, in_flight, sink):
        while True:
            due, chunk = await in_flight.get()
            if due > monotonic():
                await asyncio.sleep(due - monotonic())
            if not self.is_silent:
                with suppress(OSError):  # The other direction tells the source that it has gone.
                    if chunk:
                        await self._loop.sock_sendall(sink, chunk)
                    else:
                        sink.shutdown(socket.SHUT_WR)
            if not chunk:
                return
