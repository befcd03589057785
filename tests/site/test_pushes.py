import asyncio
import threading
from functools import partial

import pytest

from realtime.consumer import Socket
from realtime.hub import Hub
from realtime.live import RANK, ROWS, Pusher, Ranked, SharedRows, changed_regions
from storage.threads import with_connection
from tests.support.waiting import PATIENCE_S

pytestmark = pytest.mark.postgres


class StalledSocket(Socket):
    def __init__(self, query=()):
        self.query = query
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
    socket = StalledSocket(["renumbers"] * renumbers)
    socket.reads.set()
    pusher = Pusher(socket)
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


async def test_a_stopped_pusher_drops_what_was_waiting():
    socket = StalledSocket()
    pusher = Pusher(socket, {"count": "0"})
    for number in range(3):
        pusher.show({"count": str(number)})
        await asyncio.sleep(0)
    pusher.stop()
    pusher.show({"count": "3"})
    pusher.close()
    socket.reads.set()
    await socket.closed.wait()
    assert socket.sent == [changed_regions({}, {"count": "1"})]


@pytest.mark.parametrize(
    ("viewer", "rank", "shown"),
    [
        (3, 2, "1a 2b 2me 4d "),
        (4, 1, "1a 1me 2b 2c "),
        (9, 2, "1a 2me 2b 2c 4d "),
        (9, 70, "1a 2b 2c 4d 70me "),
    ],
)
def test_shared_rows_take_each_viewers_own_in_its_place(viewer, rank, shown):
    ranks = {"a": 1, "b": 2, "c": 2, "d": 4}
    rows = SharedRows({n: (ranks[name], f"{RANK}{name} ") for n, name in enumerate(ranks, 1)})
    assert rows.drawn_for(viewer, (rank, f"{RANK}me "), ROWS) == shown
    assert rows.drawn_for(7, None, ROWS) is rows.drawn_for(8, None, ROWS)
    assert rows.drawn_for(7, None, ROWS) == "1a 2b 2c 4d "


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
