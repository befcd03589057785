import asyncio

from realtime.pushes import Pusher, changed_regions


class StalledSocket:
    def __init__(self):
        self.sent, self.reads, self.closed = [], asyncio.Event(), asyncio.Event()

    async def send_html(self, html):
        self.sent.append(html)
        await self.reads.wait()

    async def close(self, code):
        self.closed.set()


async def test_a_stalled_reader_is_not_waited_for_and_then_gets_only_the_latest():
    socket = StalledSocket()
    pusher = Pusher(socket)
    for number in range(5):
        pusher.show({"count": str(number), "title": "same"})
        await asyncio.sleep(0)
    pusher.close()
    socket.reads.set()
    await socket.closed.wait()
    assert socket.sent == [
        changed_regions({}, {"count": "0", "title": "same"}),
        changed_regions({}, {"count": "4"}),
    ]
