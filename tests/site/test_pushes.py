import asyncio
import threading
from functools import partial

import pytest

from realtime.hub import Hub
from realtime.live import RANK, ROWS, Pusher, Ranked, changed_regions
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


@pytest.mark.parametrize("renumbers", [True, False])
async def test_a_page_that_renumbers_gets_only_the_ranks_while_the_rows_are_the_same(renumbers):
    socket = StalledSocket()
    socket.reads.set()
    pusher = Pusher(socket, renumbers=renumbers)
    for first, other in ((7, "Bo"), (9, "Bo"), (9, "Bo"), (10, "Liv")):
        rows = [(first, f"{RANK} Åse,"), (first + 1, f"{RANK} {other}")]
        pusher.show({"rivals": Ranked(f"[{ROWS}]", rows)})
        await asyncio.sleep(0)
    whole = [
        changed_regions({}, {"rivals": html})
        for html in ("[7 Åse,8 Bo]", "[9 Åse,10 Bo]", "[10 Åse,11 Liv]")
    ]
    ranks = '<i id="rivals" hx-swap-oob="innerHTML" data-ranks="9 10"></i>'
    assert socket.sent == [whole[0], ranks if renumbers else whole[1], whole[2]]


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
