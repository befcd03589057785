from contextlib import AsyncExitStack

from leaderboard.dailies import attempts, days
from players.visitors.visitor import Visitor
from pyramide_site.web.handler import SCREENS_AT_ONCE, Queues
from storage.threads import in_thread
from tests.support.visitors import deal_daily


def request(path, token):
    return {"method": "GET", "path": path, "headers": [(b"cookie", f"guest={token}".encode())]}


async def test_only_those_with_no_clock_running_wait_behind_the_crowd(transactional_db):
    playing, idle, today = "a" * 32, "b" * 32, days.today()
    await in_thread(deal_daily, today)
    await in_thread(lambda: attempts.start(Visitor(None, playing).stored_player(), today))
    await in_thread(Visitor(None, idle).stored_player)
    queues = Queues(in_thread)
    crowd = await queues.place_for(request("/daily/", ""))
    async with AsyncExitStack() as waiting:
        for _ in range(SCREENS_AT_ONCE):
            await waiting.enter_async_context(crowd)
        for path in ("/daily/", f"/daily/{today}/"):
            assert await queues.place_for(request(path, idle)) is crowd
            assert await queues.place_for(request(path, playing)) is not crowd
        assert await queues.place_for(request("/leaderboard/", idle)) is not crowd
