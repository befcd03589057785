import asyncio
import threading
from functools import partial

import pytest

from realtime.hub import Hub
from realtime.live import Pusher, changed_regions
from storage.threads import with_connection
from tests.support.waiting import PATIENCE_S

pytestmark = pytest.mark.postgres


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


async def test_a_servers_thread_does_not_wait_for_the_loop_to_publish(settings, transactional_db):
    settings.REDIS_URL = ""
    hub, heard = Hub(), asyncio.Queue()
    hub.start()
    hub.subscribe("topic", heard.put_nowait)
    publish = partial(hub.publish_from_thread, "topic", 7)
    thread = threading.Thread(target=with_connection, args=[publish], daemon=True)
    thread.start()
    thread.join(PATIENCE_S)  # The loop stands still meanwhile, as when the server stops.
    assert (thread.is_alive(), heard.empty()) == (False, True)
    assert await heard.get() == 7
